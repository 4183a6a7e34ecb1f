"""What distributions, learners and statistics have in common: they vouch for themselves."""

from typing import Any


def declared(part: object, method: str, *arguments: object) -> Any:
    """Call a method by which a part vouches for itself, if the part's own class defines it.

    Such promises are not inherited. A subclass that changes what a learner does must not keep
    the theorems about its parent, so it gets None until it makes promises of its own.
    """
    return getattr(part, method)(*arguments) if method in vars(type(part)) else None
