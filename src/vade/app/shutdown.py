"""Stopping in good order when the window is closed, so that the closing copy is still made."""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

CTRL_CLOSE_EVENT, WINDOWS_WAITS = 2, 5  # seconds, after which it ends the process
_is_closing = False
_console_handlers: list[Callable[[int], bool]] = []  # Windows holds no reference of its own


def watch_for_close() -> None:
    """From now on, SIGTERM or a closed window raises SystemExit, once."""
    signal.signal(signal.SIGTERM, _exit)
    if sys.platform == "win32":
        import ctypes

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(_console_closed)
        _console_handlers.append(handler)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        # As SIGTERM, which the web server takes over while it runs.
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


@contextmanager
def ending_with(last_step: Callable[[], object]) -> Iterator[None]:
    """However the command ends, take this step, and let no closing window cut it short."""
    global _is_closing
    try:
        yield
    finally:
        _is_closing = True
        last_step()


def _exit(number: int, frame: object) -> None:
    global _is_closing
    if not _is_closing:  # a terminal and its shell each send a signal
        _is_closing = True
        raise SystemExit(128 + number)


def _console_closed(event: int) -> bool:
    """Windows calls this in a thread of its own, and ends the process as soon as it returns."""
    if event == CTRL_CLOSE_EVENT:
        signal.raise_signal(signal.SIGTERM)
        time.sleep(WINDOWS_WAITS)
    return False
