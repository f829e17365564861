"""The games: each folder here, and each `vade.systems` entry point, has a `system`."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from vade.core.errors import BadInput
from vade.core.scene import Scene
from vade.core.system import System
from vade.core.text import fold, nearest, quoted

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint


@cache
def _shipped() -> list[str]:
    return [module.name for module in iter_modules(__path__)]


@cache
def _outside() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points  # slow, and the shipped games need none

    return {fold(point.name): point for point in entry_points(group="vade.systems")}


def names() -> list[str]:
    return [*_shipped(), *sorted(_outside().keys() - _shipped())]


@cache
def find(name: str) -> System[Scene]:
    if fold(name) in _shipped():
        system = import_module(f"{__name__}.{fold(name)}").system
    elif fold(name) in _outside():
        system = _outside()[fold(name)].load()
    else:
        raise BadInput(f"{quoted(name)} is no game here. {nearest(name, names())}", field="system")
    if not isinstance(system, System) or system.name != fold(name):
        raise BadInput(f"What is installed as {name} is not a vade system of that name.")
    return system
