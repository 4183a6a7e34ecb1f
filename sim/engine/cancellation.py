"""Lets a work unit be abandoned between two kernel calls."""

import threading
from contextvars import ContextVar

cancelled: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)


class CancelledUnitError(Exception):
    """Nobody is waiting for this unit any more."""


def stop_if_cancelled() -> None:
    event = cancelled.get()
    if event is not None and event.is_set():
        raise CancelledUnitError
