"""Starting the table with only the libraries that a first page needs."""

import gc
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any


class Latecomers:
    """Asked for a library that the build has put off, it waits for all of those to arrive."""

    def __init__(self, tab: Any) -> None:
        self._tab, self._names = tab, Path("/app/later.txt").read_text().split()

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self._names:
            return None
        self._tab.fetchLater()
        PathFinder.invalidate_caches()
        return PathFinder.find_spec(name)


def start(tab: Any, root: str, assets: str) -> object:
    sys.meta_path.append(Latecomers(tab))
    gc.disable()  # importing makes no garbage
    table = import_module("vade.faces.browser.table").Table(tab, root, assets)
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    return table
