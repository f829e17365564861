"""The house rules in the GM's folder. Nothing but the GM puts a file there."""

import ast
import re
import sys
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from vade import data_folder
from vade.core.errors import RuleFault
from vade.core.scene import Scene
from vade.core.schema.fields import Model
from vade.core.system import System
from vade.core.text import fold, is_clean
from vade.house_rules import bonuses, checks, mistakes

FOLDER = "house rules"
_ENCODING_LINE = re.compile(r"^[ \t]*#.*coding[:=].*")


class RuleFile(NamedTuple):
    """A file as it was read, so that a worker process can run the very same rule."""

    file: str
    text: bytes
    unreadable: str = ""  # why it is


class Broken(NamedTuple):
    source: RuleFile
    why: str

    def may_be(self, name: str) -> bool:
        """Whether this looks like the file of that game."""
        is_named = re.search(rf"[\"']{re.escape(name)}[\"']".encode(), self.source.text)
        return bool(is_named) or fold(Path(self.source.file).stem) == name


def folder() -> Path:
    return data_folder.location(FOLDER)


def read() -> tuple[RuleFile, ...]:
    found = []
    for path in sorted(folder().glob("[!._]*.py")):
        try:
            found.append(RuleFile(str(path), path.read_bytes()))
        except OSError as error:
            found.append(RuleFile(str(path), b"", f"it cannot be read: {error.strerror}"))
    for path in sorted(folder().glob("*.py.txt")):  # as Notepad saves it, and Windows hides it
        found.append(RuleFile(str(path), b"", "its name should end in .py, and not in .txt"))
    return tuple(found)


@lru_cache(maxsize=256)
def text_of(source: RuleFile) -> str:
    return as_shown(decode_source(source.text))


def as_shown(text: str) -> str:
    """A rule's text, such that what a GM reads is what Python would run once it is saved as UTF-8.

    Code could otherwise hide behind a control character, or a line that names another encoding.
    """
    lines = [
        line if is_clean(line) else "".join(map(_visible, line))
        for line in re.split(r"\r\n?|\n", text.replace("\f", ""))
    ]
    return "\n".join([*(_ENCODING_LINE.sub("#", line) for line in lines[:2]), *lines[2:]])


def _visible(letter: str) -> str:
    return letter if letter == "\t" or is_clean(letter) else ascii(letter)[1:-1]


@lru_cache(maxsize=256)
def load(source: RuleFile) -> System[Scene] | Broken:
    try:
        if source.unreadable:
            raise mistakes.mistake(source.file, None, source.unreadable)
        return _checked(source, _run(source))
    except RuleFault as fault:
        return Broken(source, fault.message)


def _run(source: RuleFile) -> ModuleType:
    """Each version is a module of its own, by whose name its scenes are pickled."""
    module = ModuleType(f"house_rule_{sha256(repr(source).encode()).hexdigest()[:16]}")
    module.__file__, sys.modules[module.__name__] = source.file, module
    with mistakes.loading(source.file):
        exec(compile(source.text, source.file, "exec", dont_inherit=True), vars(module))
    return module


def _checked(source: RuleFile, module: ModuleType) -> System[Scene]:
    system = vars(module).get("system")
    if not isinstance(system, System):
        what = "it should end with a line such as system = MySystem()"
        raise mistakes.mistake(source.file, len(source.text.splitlines()), what)
    for model in list(vars(module).values()):
        if isinstance(model, type) and issubclass(model, Model):
            with mistakes.loading(source.file, line := line_of(source, model)):
                if model.__module__ == module.__name__ and (wrong := checks.of_model(model)):
                    raise mistakes.mistake(source.file, line, wrong)
    with mistakes.loading(source.file, line := line_of(source, type(system))):
        if shortcoming := next(checks.of_system(system), None):
            raise mistakes.mistake(source.file, line, shortcoming)
        mistakes.watch(system, checks.of_result)
    bonuses.give(system)
    return system


def line_of(source: RuleFile, kind: type) -> int | None:
    with suppress(StopIteration):
        classes = (n for n in ast.walk(ast.parse(source.text)) if isinstance(n, ast.ClassDef))
        return next(each.lineno for each in classes if each.name == kind.__name__)
    return None
