"""The part of the build that runs in Pyodide, since compiled code suits one Python alone."""

import json
import marshal
import sys
from hashlib import sha256
from importlib import import_module, invalidate_caches
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile, ZipInfo

APP, CACHE, OUT = Path("/app"), Path("/cache"), Path("/out")


def _compiled(source: bytes, name: str) -> bytes:
    optimize = 0 if name.startswith(("vade/", "numpy/")) else 2  # those read their docstrings
    kept = CACHE / sha256(MAGIC_NUMBER + name.encode() + source).hexdigest()
    if not kept.exists():
        code = compile(source, name, "exec", dont_inherit=True, optimize=optimize)
        kept.write_bytes(MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
    return kept.read_bytes()


async def _rehearse() -> None:
    """Begin each game, to see what that imports. Every template is compiled meanwhile."""

    def send(id: int, head: str, body: bytes, more: bool) -> None:
        assert json.loads(head)["status"] < 400, body

    (APP / "vade/faces/browser/compiled").mkdir()
    tab = SimpleNamespace(send=send, pulse=lambda done: False)
    table = import_module("vade.faces.browser.table").Table(tab, "/", "/")
    home, templates = await table.open(), import_module("vade.faces.web.rendering").templates
    for name in templates.list_templates():
        templates.get_template(name)
    for game in import_module("vade.systems").names():
        for method, path in ("GET", f"new/{game}"), ("POST", f"example/{game}"), ("GET", ""):
            asked = {"method": method, "url": home + path, "headers": {}}
            await table.answer(0, json.dumps(asked), b"")


def _module(name: str) -> str:
    return name.partition("/")[0].partition(".")[0]


def _pack(files: dict[str, bytes], name: str) -> None:
    """See `unpack` in worker.js."""
    listed = json.dumps([(f"{APP}/{path}", len(data)) for path, data in files.items()])
    (OUT / name).write_bytes(b"".join([f"{listed}\n".encode(), *files.values()]))


async def pack_all() -> None:
    for file in list(APP.rglob("*.py")):
        name = str(file.relative_to(APP))
        file.with_suffix(".pyc").write_bytes(_compiled(file.read_bytes(), name))
        if name != "anyio/__init__.py":  # it reads its own text, to import lazily
            file.unlink()
    invalidate_caches()
    await _rehearse()
    early = set(map(_module, sys.modules)) - {"numpy", "astronomy"}
    paths = sorted(file for file in APP.rglob("*") if file.is_file())
    files = {str(file.relative_to(APP)): file.read_bytes() for file in paths}
    with ZipFile("/lib/python314.zip") as old, ZipFile(OUT / "python_stdlib.zip", "w") as new:
        for name in (name for name in old.namelist() if name.endswith(".py")):
            if _module(name) in early:
                new.writestr(ZipInfo(f"{name}c"), _compiled(old.read(name), name))
            else:
                files[f"{name}c"] = _compiled(old.read(name), name)
    later = {name: files.pop(name) for name in list(files) if _module(name) not in early}
    _pack(files | {"later.txt": " ".join(sorted(set(map(_module, later)))).encode()}, "first.pack")
    _pack(later, "later.pack")
