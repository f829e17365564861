"""What runs inside a worker process, and the messages that pass between it and its server."""

import io
import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from vade import systems
from vade.core.errors import VadeError
from vade.core.system import System
from vade.house_rules import files, mistakes
from vade.solver import progress

if TYPE_CHECKING:  # a browser's Python cannot import it
    from multiprocessing.connection import Connection

TICK = 0.02  # seconds between looks at the pipe
STOP = "stop"


class Cancelled(VadeError):
    """The work was given up, because its asker has gone or its server is closing."""


class Order(NamedTuple):
    """Pickled work, how long it may take, and the house rules that the server has read."""

    work: bytes
    seconds: float
    house_rules: tuple[files.RuleFile, ...] | None

    @classmethod
    def of(cls, work: Callable[[], object], seconds: float) -> Self:
        pickled = io.BytesIO()
        _GamesByName(pickled).dump(work)
        return cls(pickled.getvalue(), seconds, systems.sources())


class _GamesByName(pickle.Pickler):
    """A game is one object in each process, so it is found there and not copied."""

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, System):
            return systems.find, (value.name,)
        return NotImplemented


class Progress(NamedTuple):
    done: float


class Answered(NamedTuple):
    result: object


class Failed(NamedTuple):
    error: Exception


class _Stopped(BaseException):
    """Not an Exception, so that no handler in the work can swallow it."""


def load_solver() -> None:
    import_module("vade.solver.odds")
    import_module("numpy")


def serve(pipe: "Connection") -> None:
    """Carry out orders, one at a time, for as long as the server lives."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to deal with
    threading.Thread(target=_exit_with_server, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            message = pipe.recv()
            if isinstance(message, Order):  # a STOP may come after its job has ended
                pipe.send_bytes(_carry_out(message, pipe))


def _exit_with_server() -> None:
    """Even a server that is killed leaves no worker behind."""
    server = multiprocessing.parent_process()
    assert server
    server.join()
    os._exit(0)


def _carry_out(order: Order, pipe: "Connection") -> bytes:
    """The pickled reply. A result that will not pickle is a failure like any other."""
    try:
        systems.use(order.house_rules)
        for source in order.house_rules or ():  # so that their classes can be unpickled
            files.load(source)
        work = pickle.loads(order.work)
        pipe.send(Progress(0))  # its time starts now, after any imports
        with progress.watched(_Watcher(pipe, order.seconds)), mistakes.blaming():
            return pickle.dumps(Answered(work()))
    except _Stopped:
        return pickle.dumps(Failed(Cancelled("It was stopped.")))
    except VadeError as error:
        return pickle.dumps(Failed(error))
    except Exception:
        return pickle.dumps(Failed(RuntimeError(f"In a worker:\n{traceback.format_exc()}")))


class _Watcher:
    """Passes progress on, and stops the work when its time is up or the server says so."""

    def __init__(self, pipe: "Connection", seconds: float) -> None:
        self._pipe, self._seconds = pipe, seconds
        self._started = self._reported = monotonic()

    def __call__(self, done: float) -> None:
        now = monotonic()
        if now > self._started + self._seconds:
            raise progress.too_slow(self._seconds)
        if now > self._reported + TICK:
            self._reported = now
            if self._pipe.poll():
                raise _Stopped
            self._pipe.send(Progress(done))
