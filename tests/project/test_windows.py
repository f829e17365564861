"""What went wrong on Windows, as far as it shows anywhere. `.ci/wine` has the rest."""

import asyncio
import mimetypes
import os
from pathlib import Path

import httpx
import pytest
from helpers import vade
from starlette.routing import Route, Router

from vade.core.errors import BadInput
from vade.faces.cli import output
from vade.faces.web.server import static_files


def test_content_types_do_not_come_from_the_computer(monkeypatch):
    async def served(name):
        transport = httpx.ASGITransport(Router([Route("/{name:path}", static_files.serve)]))
        async with httpx.AsyncClient(transport=transport, base_url="http://test") as http:
            return (await http.get(name)).headers["content-type"].partition(";")[0]

    mimetypes.init()
    right = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
    for suffix in right:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("table.js")[0] == "text/plain"
    for file in static_files.FOLDER.rglob("*.*"):
        name = file.relative_to(static_files.FOLDER).as_posix()
        assert asyncio.run(served(name)) == right[file.suffix]


def test_a_file_that_is_open_elsewhere_stays_whole_and_alone(tmp_path, monkeypatch):
    def refuse(*paths):
        raise PermissionError(13, "Access is denied")

    (target := tmp_path / "t.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(BadInput, match="open in another program"):
        output.write(target, ["new"])
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "old"


def test_a_file_is_written_whole_or_not_at_all_and_keeps_its_mode(tmp_path):
    def pieces():
        yield "half"
        raise KeyboardInterrupt

    (target := tmp_path / "t.csv").write_text("old")
    target.chmod(0o600)
    mode = target.stat().st_mode
    with pytest.raises(KeyboardInterrupt):
        output.write(target, pieces())
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "old"
    output.write(target, ["a\r\n"])
    assert (target.read_bytes(), target.stat().st_mode) == (b"a\r\n", mode)
    output.write(Path(os.devnull), ["a"])


def test_a_pipe_gets_every_letter():
    plain = {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "LC_ALL": "C"}
    assert "Łucja" in vade("play", "exorcism", script="set exorcist.name=Łucja", **plain).stdout
    assert "Łucja" in vade("play", "exorcism", script="Łucja", status=2, **plain).stderr
