"""Telling a GM where their house rule has gone wrong."""

import inspect
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial, wraps
from typing import Any

from pydantic import ValidationError

from vade.core.errors import RuleFault, VadeError
from vade.core.moves import Turn
from vade.core.scene import Scene
from vade.core.system import System
from vade.core.table import Table
from vade.core.views.visibility import GM_ONLY, Shown

FOR_PLAYERS = "This game's house rule has a mistake. The GM can see where."
NO_TERMS = 'the sums of a roll should be a list of Terms, such as [Term("gift", 2)]'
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
    frames = list(traceback.walk_tb(error.__traceback__))[::-1]
    for frame, line in frames:
        if frame.f_code.co_filename in _files:
            return mistake(frame.f_code.co_filename, line, _said(error))
    with suppress(IndexError, TypeError, OSError):  # pydantic, at work on one of its classes
        kind = type(frames[0][0].f_locals.get("self"))
        if (file := inspect.getfile(kind)) in _files:
            return mistake(file, inspect.getsourcelines(kind)[1], _said(error))
    return None


def _said(error: BaseException) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join([error.title, *map(str, first['loc'])])}: {first['msg']}"
    return f"{type(error).__name__}: {error}".partition("\n")[0]


@contextmanager
def blaming() -> Iterator[None]:
    """Inside this, an error of Python's that is a house rule's mistake is raised as one."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, VadeError) and (found := blame(error)):
            raise found from None
        raise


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


Check = Callable[[System[Scene], str, Any], Iterator[str]]


def watch(system: System[Scene], check: Check = lambda *_: iter(())) -> None:
    """Have each method of its own raise RuleFault in place of any error of Python's.

    `check` is given a method's name and result, and says what else is wrong with that.
    """
    for name in _METHODS:
        method = getattr(system, name)
        if getattr(type(system), name) is not getattr(System, name) and inspect.ismethod(method):
            setattr(system, name, _watched(name, method, partial(check, system, name)))


def _watched(
    name: str, method: Callable[..., Any], check: Callable[[Any], Iterator[str]]
) -> Callable[..., Any]:
    code, (is_right, should) = inspect.unwrap(method).__code__, _METHODS[name]
    at_its_start = partial(mistake, code.co_filename, code.co_firstlineno)
    _files.add(code.co_filename)

    @wraps(method)
    def call(*args: object) -> object:
        try:
            given = list(method(*args)) if name == "view" else method(*args)
            wrong = next(check(given), None) if is_right(given) else f"{name} should {should}"
        except Exception as error:
            if type(error).__module__.startswith("vade."):  # a refusal, or a call for a die
                raise
            raise blame(error) or at_its_start(_said(error)) from None
        finally:
            if isinstance(table := args[-1], Table) and not _can_be_worded(table):
                table.events.clear()
                raise at_its_start(NO_TERMS)
        if wrong:
            raise at_its_start(wrong)
        return given

    return call


def _can_be_worded(table: Table) -> bool:
    """The log is worded only after the rule has ended, even if that was to ask for a die."""
    try:
        for event in table.events:
            event.line()
    except (AttributeError, TypeError, ValueError):
        return False
    return True
