"""A referee and odds calculator for possession, exorcism and soul-feeding scenes.

The names here, and those of `vade.house`, are the whole library. Every other module is private.
"""

from os import PathLike, fspath
from typing import TYPE_CHECKING

from vade.core.errors import VadeError

if TYPE_CHECKING:
    from vade.core.scene import Scene
    from vade.solver.odds import Odds

__all__ = ["VadeError", "load", "odds"]


def load(path: str | PathLike[str]) -> "Scene":
    """Read a scene file, or the example of the game of that name. Raises VadeError."""
    from vade.inputs.scene_files import open_scene  # late, so that `vade --help` starts at once

    return open_scene(fspath(path)).scene()


def odds(scene: "Scene") -> "Odds":
    """The exact `outcomes`, `value`, `means` and `facts` of a scene. Raises VadeError."""
    from vade.solver import odds as solver

    return solver.odds(scene)
