"""Printing a result, writing it to a file, and showing progress on the way.

Rich is imported only to draw, so that a command that prints JSON starts faster.
"""

import json
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

import click

from vade.app.workers.runner import watched
from vade.core.errors import BadInput, located
from vade.core.views.log import Line
from vade.core.views.shapes import Shape
from vade.whole_files import draft_beside

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE = 0.7  # seconds of work before a progress bar appears


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def show(*parts: Iterable[Shape]) -> None:
    """Each part is drawn as soon as it is worked out, since a later one may take long."""
    from vade.faces.cli import rendering

    for number, part in enumerate(parts):
        with progress_bar():
            shapes = list(part)
        if number and shapes:
            rendering.say("")
        rendering.draw(shapes)


def tell(lines: Sequence[Line], struck: bool = False) -> None:
    from vade.faces.cli import rendering

    rendering.tell(lines, struck)


def write(path: Path | None, pieces: Iterable[str], encoding: str = "utf-8") -> None:
    """To a file, which appears whole, or else to standard output."""
    if path is None or str(path) == "-":
        for piece in pieces:
            click.echo(piece.encode("utf-8"), nl=False)
        return
    with located(str(path)):
        try:
            if _is_database(path):
                raise BadInput("This is a campaign or a database, and vade will not write over it.")
            with _draft_of(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
                file.writelines(pieces)
        except OSError as error:
            may_be_open = isinstance(error, PermissionError) and path.is_file()
            hint = " If it is open in another program, close it there." * may_be_open
            raise BadInput(f"It cannot be written: {error.strerror}.{hint}") from None
    click.echo(f"Wrote {path}.", err=True)


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """What to write to. It takes the file's place or, if it cannot, leaves nothing behind."""
    if path.exists() and not path.is_file():  # a device or a pipe
        yield path
        return
    path = path.resolve()
    with draft_beside(path) as draft:
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


@contextmanager
def progress_bar() -> Iterator[None]:
    """A bar on a terminal, once the solver has been at it for a moment."""
    started = monotonic()
    bar: Progress | None = None

    def watch(done: float) -> None:
        nonlocal bar
        if bar is None and monotonic() - started > PATIENCE and sys.stderr.isatty():
            bar = stack.enter_context(_new_bar())
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done)

    with ExitStack() as stack, watched(watch):
        yield


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    bar.add_task("Working (Ctrl-C stops)", total=1)
    return bar
