"""Where work is done: the command does it in place, and a server hands it to a worker."""

from collections.abc import Callable, Iterable
from typing import ParamSpec, Protocol, TypeVar

from vade.solver.progress import too_slow, watched

__all__ = ["too_slow", "watched"]

T = TypeVar("T")
P = ParamSpec("P")


class Runner(Protocol):
    """Does some work, here or in a worker, and gives its result."""

    def __call__(self, work: Callable[[], T], /) -> T: ...


def run_here(work: Callable[[], T]) -> T:
    return work()


def gathered(produce: Callable[P, Iterable[T]], *args: P.args, **named: P.kwargs) -> list[T]:
    """All that a generator yields, since a worker cannot send the generator back."""
    return list(produce(*args, **named))
