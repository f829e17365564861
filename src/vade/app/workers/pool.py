"""Long solves in worker processes, where they hold nobody up and can be cancelled."""

import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from math import inf
from pickle import PicklingError
from queue import LifoQueue
from time import monotonic
from typing import Any, TypeVar

from vade.app.workers import process
from vade.app.workers.process import TICK, Answered, Cancelled, Failed, Order, Progress
from vade.core.errors import TooLarge
from vade.solver.progress import Watcher, time_limit, too_slow

T = TypeVar("T")

LINGER = 0.3  # seconds for which an abandoned job goes on, in case it is asked for again
GRACE = 2  # seconds that a job has to stop by itself, before its process is killed
CRASHED = "The solver stopped without an answer. It may have run out of memory."


@dataclass
class _Job:
    order: Order
    answer: Future[Any] = field(default_factory=Future)
    done: float | None = None  # its progress, from 0 to 1
    askers: int = 0
    left_at: float = 0  # when an asker last stopped waiting


class WorkerPool:
    """Up to `size` processes. Each starts when it is first needed, and then keeps its caches."""

    def __init__(self, size: int) -> None:
        self._supervisors = ThreadPoolExecutor(size)
        self._idle = LifoQueue[_Worker | None]()  # the last one used has the warmest caches
        for _ in range(size):
            self._idle.put(None)
        self._lock = threading.Lock()
        self._jobs: dict[Order, _Job] = {}
        self._closed_because = ""

    def run(
        self,
        work: Callable[[], T],
        seconds: float,
        gone: Callable[[], bool] = lambda: False,
        watcher: Watcher | None = None,
    ) -> T:
        """Wait for `work()`. Those who ask for the same work share one job.

        Raises what the work raises, TooLarge once it has run for `seconds`, and Cancelled once the
        asker is `gone` or the pool is closed. The `watcher` gets its progress, in this thread.
        """
        try:
            order = Order.of(work, seconds)
        except (PicklingError, AttributeError):  # a house rule has made its classes in a function
            with time_limit(seconds):
                return work()
        with self._asking(order) as job:
            told = None
            while not wait([job.answer], TICK).done:
                if self._closed_because or gone():
                    raise Cancelled(self._closed_because or "This is no longer wanted.")
                if watcher and job.done is not None and job.done != told:
                    told = job.done
                    watcher(told)
            result: T = job.answer.result()
            return result

    def warm_up(self) -> None:
        """Start a process now, so that the first asker need not wait for one."""
        with self._asking(Order.of(process.load_solver, 60)) as job:
            job.askers += 1  # so that it is never taken to be abandoned

    def close(self, because: str) -> None:
        """End every process. Whoever is waiting, or asks later, is given the reason."""
        with self._lock:
            self._closed_because = because
        self._supervisors.shutdown()
        while not self._idle.empty():
            if worker := self._idle.get():
                worker.kill()

    @contextmanager
    def _asking(self, order: Order) -> Iterator[_Job]:
        with self._lock:
            if self._closed_because:
                raise Cancelled(self._closed_because)
            if order not in self._jobs:
                self._jobs[order] = _Job(order)
                self._supervisors.submit(self._supervise, self._jobs[order])
            job = self._jobs[order]
            job.askers += 1
        try:
            yield job
        finally:
            with self._lock:
                job.askers, job.left_at = job.askers - 1, monotonic()

    def _supervise(self, job: _Job) -> None:
        worker = self._idle.get()
        try:
            if self._closed_because or self._drop_if_abandoned(job):
                raise Cancelled(self._closed_because)
            if not (worker and worker.process.is_alive()):
                worker = _Worker()
            reply = self._await_reply(worker, job)
        except Exception as error:
            reply = Failed(error)
        self._idle.put(worker)
        with self._lock:
            self._forget(job)
        if isinstance(reply, Failed):
            job.answer.set_exception(reply.error)
        else:
            job.answer.set_result(reply.result)

    def _await_reply(self, worker: "_Worker", job: _Job) -> Answered | Failed:
        """A job is asked to stop before it is killed, since killing loses the worker's caches."""
        kill_at, is_running = inf, False
        worker.send(job.order)
        while not self._closed_because:
            message = worker.receive()
            if isinstance(message, Answered | Failed):
                return message
            if isinstance(message, Progress):
                if job.done is None:  # the first says that the work has begun
                    kill_at, is_running = monotonic() + job.order.seconds + GRACE, True
                job.done = message.done
            if is_running and self._drop_if_abandoned(job):
                worker.send(process.STOP)
                kill_at, is_running = monotonic() + GRACE, False
            if monotonic() > kill_at:
                worker.kill()
                raise too_slow(job.order.seconds)
        worker.kill()
        raise Cancelled(self._closed_because)

    def _drop_if_abandoned(self, job: _Job) -> bool:
        with self._lock:
            if job.askers or monotonic() < job.left_at + LINGER:
                return False
            self._forget(job)
            return True

    def _forget(self, job: _Job) -> None:
        if self._jobs.get(job.order) is job:
            del self._jobs[job.order]


class _Worker:
    """One process, and the pipe to it."""

    def __init__(self) -> None:
        spawn = multiprocessing.get_context("spawn")
        self._pipe, theirs = spawn.Pipe()
        self.process = spawn.Process(target=process.serve, args=[theirs], daemon=True)
        with theirs, _ctrl_c_blocked():
            self.process.start()

    def send(self, message: Order | str) -> None:
        with suppress(OSError):  # it has died, which `receive` reports
            self._pipe.send(message)

    def receive(self) -> object:
        """Its next message, or None if there is none just now."""
        try:
            return self._pipe.recv() if self._pipe.poll(TICK) else None
        except (EOFError, OSError):
            self.kill()
            raise TooLarge(CRASHED) from None

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self._pipe.close()


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """A process inherits the block, so Ctrl-C cannot interrupt it even while it starts."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker  # a browser's Python cannot import it

    resource_tracker.ensure_running()  # starting that would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Workers:
    """A server's two pools, kept apart so that no plan holds up the odds of play."""

    def __init__(self, live: int, planning: int) -> None:
        self.live, self.planning = WorkerPool(live), WorkerPool(planning)

    def close(self, because: str) -> None:
        self.live.close(because)
        self.planning.close(because)
