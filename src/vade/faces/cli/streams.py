"""Standard input and output, made to behave alike on every system."""

import io
import os
import sys


def prepare_output() -> None:
    """A pipe or a file gets UTF-8, as scripts are read. Windows would use an old code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_settled = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_settled else "utf-8", errors="replace")


def someone_is_typing() -> bool:
    """Whether input is a terminal. To Windows NUL is one too, but it has no console's modes."""
    if not sys.stdin.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True
