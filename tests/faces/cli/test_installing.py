"""The shortcut, and the hints on installing. `.ci/run` installs vade as the README says."""

import re
import subprocess
import sys

import pytest
from helpers import ROOT, vade

from vade.faces.cli import servers, shortcut


def test_the_shortcut_replaces_only_its_own(tmp_path):
    for _ in range(2):
        assert "Double-click" in vade("shortcut", tmp_path).stdout
    (made,) = tmp_path.glob("vade.*")
    assert sys.executable in made.read_text("utf-8")
    made.write_text("mine")
    assert "will not write over" in vade("shortcut", tmp_path, status=2).stderr
    assert made.read_text() == "mine"


def test_a_shortcut_copes_with_any_folders_name(tmp_path):
    (python := tmp_path / "Łucja's 100% $HOME").write_text('#!/bin/sh\necho "$@"')
    python.chmod(0o755)
    script = shortcut.launcher("darwin", str(python))[1].encode()
    assert subprocess.check_output(["sh"], input=script).split() == b"-P -m vade open".split()
    assert 'Exec="/a b/100%% \\\\$x" -P' in shortcut.launcher("linux", "/a b/100% $x")[1]
    assert (
        '\r\n"C:\\Ł 100%%\\python.exe" -P' in shortcut.launcher("win32", r"C:\Ł 100%\python.exe")[1]
    )


@pytest.mark.parametrize(
    ("mark", "hint"),
    [("uv-receipt.toml", "uv tool install"), ("pipx_metadata.json", "pipx"), ("x", "run: pip ")],
)
def test_the_hint_for_an_extra_fits_the_install(tmp_path, monkeypatch, mark, hint):
    (tmp_path / mark).touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert hint in servers._how_to_add("discord")


def test_the_manual_installs_with_uv_and_never_by_name():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    text = "\n".join(page.read_text("utf-8") for page in pages)
    assert "uv tool install" in text
    assert re.findall(r"\S*pipx? (?:install|inject).*", text) == [  # a service's own environment
        '/opt/vade/bin/pip install ".[discord]"',
        '/opt/vade/bin/pip install --upgrade ".[discord]"',
    ]
    assert not re.search(r"uv tool install[^`\n]* \"?vade(\[\w+\])?\"?(`|$)", text, re.MULTILINE)
