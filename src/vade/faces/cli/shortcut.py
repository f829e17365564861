"""A file on the desktop that opens the table at a double click."""

import re
import shlex
import sys
from pathlib import Path

import click
from platformdirs import user_desktop_path

from vade.core.errors import BadInput

ARGUMENTS = "-P -m vade open"  # -P, so that nothing on the desktop is taken for part of vade


def launcher(platform: str, python: str) -> tuple[str, str]:
    """The file's name and text. Its window stays open, since closing that closes the table."""
    if platform == "win32":
        run = f'"{python.replace("%", "%%")}" {ARGUMENTS} %*'
        lines = ["@echo off", "chcp 65001 >nul", "title vade", run, "if errorlevel 1 pause", ""]
        return "vade.cmd", "\r\n".join(lines)
    if platform == "darwin":
        return "vade.command", f"#!/bin/sh\nexec {shlex.quote(python)} {ARGUMENTS}\n"
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", python).replace("\\", "\\\\").replace("%", "%%")
    icon = Path(__file__).parents[1] / "web" / "static" / "icon.svg"
    lines = ["[Desktop Entry]", "Type=Application", "Name=vade", f"Icon={icon}", "Terminal=true"]
    return "vade.desktop", "\n".join([*lines, f'Exec="{quoted}" {ARGUMENTS} %f', ""])


@click.command()
@click.argument("folder", type=click.Path(path_type=Path, file_okay=False), required=False)
def shortcut(folder: Path | None) -> None:
    """Put a file on your desktop, or in a FOLDER, that opens the table at a double click.

    Example: vade shortcut
    """
    folder = folder or user_desktop_path()
    if not folder.is_dir():
        raise BadInput(f"There is no folder {folder}. Name another: vade shortcut FOLDER")
    name, text = launcher(sys.platform, sys.executable)
    if (path := folder / name).exists() and ARGUMENTS.encode() not in path.read_bytes():
        raise BadInput(f"{path} is another file, and vade will not write over it.")
    path.write_bytes(text.encode())
    path.chmod(0o755)
    click.echo(f"Double-click {path} to open the table.")
