"""Long work reports how far it is. A watcher may draw that, or raise to stop it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

from vade.core.errors import TooLarge

Watcher = Callable[[float], None]
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def report(done: float) -> None:
    """`done` runs from 0 to 1."""
    if watcher := _watcher.get():
        watcher(done)


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def part(number: int, of: int) -> Iterator[None]:
    """What is reported inside counts as one of several equal parts."""
    outer = _watcher.get()

    def report_share(done: float) -> None:
        if outer:
            outer(min(1, (number + done) / of))

    report_share(0)
    with watched(report_share):
        yield


def too_slow(seconds: float) -> TooLarge:
    return TooLarge(f"This takes more than the {seconds:g} seconds allowed here. Ask for less.")


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """For a server, where one request may not keep the solver for long."""
    deadline = monotonic() + seconds

    def check(done: float) -> None:
        if monotonic() > deadline:
            raise too_slow(seconds)

    with watched(check):
        yield
