"""Telling a GM where their house rule has gone wrong."""

import inspect
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from pydantic import ValidationError

from vade.core.errors import RuleFault
from vade.core.moves import Turn
from vade.core.scene import Scene
from vade.core.system import System
from vade.core.views.visibility import GM_ONLY, Shown

FOR_PLAYERS = "This game's house rule has a mistake. The GM can see where."
_files: set[str] = set()  # of every house rule that has been loaded


def fault(message: str) -> RuleFault:
    """It names a file on the GM's computer, and may quote a secret."""
    return RuleFault(message, about=(GM_ONLY,), otherwise=FOR_PLAYERS)


def mistake(file: str, line: int | None, what: str) -> RuleFault:
    at = f"{file}, line {line}" if line else file
    return fault(f"A house rule has a mistake. {at}: {what[:300].rstrip('.')}.")


def blame(error: BaseException) -> RuleFault | None:
    """The error as a house rule's mistake, if it arose in one or in something that one called."""
    if isinstance(error, SyntaxError) and error.filename in _files:
        return mistake(error.filename or "", error.lineno, error.msg)
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_code.co_filename in _files:
            return mistake(frame.f_code.co_filename, line, _said(error))
    return None


def _said(error: BaseException) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join([error.title, *map(str, first['loc'])])}: {first['msg']}"
    return f"{type(error).__name__}: {error}".partition("\n")[0]


@contextmanager
def loading(file: str, line: int | None = None) -> Iterator[None]:
    """Whatever goes wrong inside is this file's mistake: at this `line`, if it shows no other."""
    _files.add(file)
    try:
        yield
    except RuleFault:
        raise
    except (Exception, SystemExit) as error:
        raise blame(error) or mistake(file, line, _said(error)) from None


def _are_shown(shapes: object) -> bool:
    return isinstance(shapes, list) and all(isinstance(each, Shown) for each in shapes)


# The methods that a house rule may write, with a test of what each gives, and that in words.
_METHODS: dict[str, tuple[Callable[[object], bool], str]] = {
    "turn": (lambda given: isinstance(given, Turn), "return a Turn"),
    "play": (lambda given: isinstance(given, Scene), "return the next scene"),
    "ready": (lambda given: isinstance(given, Scene), "return the scene"),
    "state": (lambda given: isinstance(given, dict), "return a dict"),
    "facts": (lambda given: isinstance(given, dict), "return a dict"),
    "view": (_are_shown, "yield public(shape) or secret(shape, side)"),
}


def watch(system: System[Scene]) -> None:
    """Have each method of its own raise RuleFault in place of any error of Python's."""
    for name in _METHODS:
        method = getattr(system, name)
        if getattr(type(system), name) is not getattr(System, name) and inspect.ismethod(method):
            setattr(system, name, _watched(name, method))


def _watched(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    code, (is_right, should) = inspect.unwrap(method).__code__, _METHODS[name]
    _files.add(code.co_filename)

    @wraps(method)
    def call(*args: object) -> object:
        try:
            given = method(*args)
            if name == "view":
                given = list(given)
        except Exception as error:
            if type(error).__module__.startswith("vade."):  # a refusal, or a call for a die
                raise
            found = blame(error) or mistake(code.co_filename, code.co_firstlineno, _said(error))
            raise found from None
        if not is_right(given):
            raise mistake(code.co_filename, code.co_firstlineno, f"{name} should {should}")
        return given

    return call
