"""The games. Each folder here, `vade.systems` entry point and house rule's file has a `system`."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from vade.core.errors import BadInput, RuleFault
from vade.core.scene import Scene
from vade.core.system import System
from vade.core.text import fold, nearest, quoted
from vade.house_rules import bonuses, files, mistakes
from vade.house_rules.files import Broken, RuleFile

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_sources: tuple[RuleFile, ...] | None = None  # the GM's files, once they have been read


@cache
def _shipped() -> list[str]:
    return [module.name for module in iter_modules(__path__)]


@cache
def _packaged() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points  # slow, and the shipped games need none

    return {fold(point.name): point for point in entry_points(group="vade.systems")}


def is_shipped(name: str) -> bool:
    return name in _shipped()


def names() -> list[str]:
    """A file with a mistake is left out, so that it stops no other game."""
    return [*_shipped(), *sorted({*_packaged(), *_from_files()[0]} - {*_shipped()})]


def broken_files() -> list[RuleFault]:
    return [mistakes.fault(each.why) for each in _from_files()[1]]


@cache
def find(name: str) -> System[Scene]:
    if is_shipped(fold(name)):
        return _installed(fold(name))
    games, broken = _from_files()
    if fold(name) in games:
        return games[fold(name)]
    if fold(name) in _packaged():
        return _installed(fold(name))
    if theirs := next((each for each in broken if each.may_be(fold(name))), None):
        raise mistakes.fault(theirs.why)
    raise BadInput(f"{quoted(name)} is no game here. {nearest(name, names())}", field="system")


@cache
def _installed(name: str) -> System[Scene]:
    if is_shipped(name):
        system = import_module(f"{__name__}.{name}").system
    else:
        point = _packaged()[name]
        with mistakes.loading(_file_of(point)):
            system = point.load()
    if not isinstance(system, System) or system.name != name:
        raise BadInput(f"What is installed as {name} is not a vade system of that name.")
    if not is_shipped(name):
        mistakes.watch(system)
    bonuses.give(system)
    return system


def _file_of(point: "EntryPoint") -> str:
    with mistakes.loading(point.module):
        spec = find_spec(point.module)
    return (spec and spec.origin) or point.module


# The GM's files


def sources() -> tuple[RuleFile, ...] | None:
    return _sources


def use(given: tuple[RuleFile, ...] | None) -> None:
    """From now on, these are the GM's files. With None, they are read when they are wanted."""
    global _sources
    if given != _sources:
        _sources = given
        find.cache_clear()


def text_of(name: str) -> str | None:
    """The text of the GM's file for this game, if it has one that works."""
    if is_shipped(name) or not (game := _from_files()[0].get(name)):
        return None
    return next((files.text_of(each) for each in _sources or () if files.load(each) is game), None)


def look_again() -> None:
    """Take in any file that has been added, changed or removed."""
    use(files.read())


def _from_files() -> tuple[dict[str, System[Scene]], list[Broken]]:
    """A file takes the place of a package of its name, but of no shipped game or earlier file."""
    if _sources is None:
        look_again()
    games, broken = dict[str, System[Scene]](), list[Broken]()
    for source in _sources or ():
        if isinstance(loaded := files.load(source), Broken):
            broken.append(loaded)
        elif is_shipped(loaded.name) or loaded.name in games:
            line = files.line_of(source, type(loaded))
            taken = f"another game has the name {loaded.name}, so choose a new one"
            broken.append(Broken(source, mistakes.mistake(source.file, line, taken).message))
        else:
            games[loaded.name] = loaded
    return games, broken
