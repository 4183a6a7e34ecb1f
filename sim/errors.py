"""The errors that are the user's to mend."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and the fix."""


class UserCodeError(RuntimeError):
    """A user's own part raised. Their exception, with its traceback, is the `__cause__`."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or all of them.

    >>> suggest("trails", ["seed", "trials"])
    "did you mean 'trials'?"
    """
    names = sorted(known)
    close = get_close_matches(word, names, n=1)
    if close:
        return f"did you mean '{close[0]}'?"
    return f"choose from {', '.join(names)}" if names else "remove it"
