"""`vade play` and `vade demo`."""

import io
import sys
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import click

from vade import data_folder, systems
from vade.app.playing.play import How, date_is_given, latest_scene, start
from vade.app.reports import campaign_report
from vade.core.errors import BadInput, TooLarge, located
from vade.core.moves import Set
from vade.core.schema.changes import read_change
from vade.core.views.shapes import Remark
from vade.faces.cli import opening, options, output, streams
from vade.faces.cli.playing.terminal import ROWS_SHOWN, Terminal
from vade.faces.cli.scene_options import named_draft
from vade.inputs.drafts import Draft
from vade.inputs.typed_lines import LONGEST_LINE


@click.command()
@click.argument("scene", required=False)
@options.overrides
@options.campaign_file("Play in this campaign. With a SCENE, the file is made if need be.")
@options.prepared
@click.option(
    "--scene",
    "number",
    type=click.IntRange(1, 10**6),
    metavar="N",
    help="Go on with this scene, not the latest.",
)
@click.option(
    "--dice",
    type=click.Choice(["vade", "table"], case_sensitive=False),
    default="vade",
    help="With table, ask for each die instead of rolling it.",
)
@click.option("--seed", type=int, metavar="N", help="Make vade's dice repeatable.")
@options.as_json
def play(
    scene: str | None,
    sets: Sequence[str],
    path: Path | None,
    prepared: str | None,
    number: int | None,
    dice: str,
    seed: int | None,
    as_json: bool,
) -> None:
    """Referee a scene, a move a line. With no SCENE, go on with the last game.

    Example: vade play exorcism --dice table --campaign chronicle.vade
    """
    at_prompt, draft = streams.someone_is_typing(), named_draft(scene, sets, path, prepared)
    if draft and number:
        raise BadInput("Name a SCENE to start, or --scene N to go on with, but not both.")
    path = path or _unnamed_campaign(draft, at_prompt)
    is_new = path is not None and not path.exists()
    if draft and is_new:
        draft.scene()  # a bad scene must leave no file behind
    session = opening.open_to_change(path, create=bool(draft), seed=seed)
    how = How(real_dice=dice == "table")
    started = start(session, draft, how) if draft else None
    number = started.number if started else number or latest_scene(session)
    terminal = Terminal(session, number, how, quiet=as_json and not at_prompt)
    if is_new and path:
        click.echo(f"Started a new campaign: {path}", err=True)
        if not date_is_given(session):
            now, how_to = campaign_report.clock(session).value, opening.how_to_date(path)
            click.echo(f"It has been given no date, so it is {now}. {how_to}", err=True)
    if started:
        terminal.tell(started)
    elif sets:
        with located("--set"):
            terminal.play(Set, {"changes": [*map(read_change, sets)]}, [])
    if at_prompt:
        from vade.faces.cli.playing import prompt  # prompt_toolkit is slow to import

        prompt.run(terminal, resumed=not started)
    else:
        _play_script(terminal)
    if as_json:
        output.print_json(terminal.as_json())


def _unnamed_campaign(draft: Draft | None, at_prompt: bool) -> Path | None:
    """With no campaign named, a game at the prompt is saved all the same, and a script is not."""
    if at_prompt:
        return data_folder.new_game(draft.system.name) if draft else data_folder.last_game()
    if not draft:
        raise BadInput("Name a scene to play, or --campaign FILE to go on with one.")
    return None


def _play_script(terminal: Terminal) -> None:
    """The lines of standard input. The first that is refused ends the run."""
    text = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", errors="replace")
    for number in count(1):
        with located(f"line {number}"):
            line = text.readline(LONGEST_LINE + 1)
            if len(line) > LONGEST_LINE:
                raise TooLarge(f"A line may have at most {LONGEST_LINE:,} characters.")
            if "\0" in line or "\ufffd" in line:
                raise BadInput("This is not UTF-8 text. Save the script as UTF-8.")
            if not line:
                break
            if line.strip() and not line.lstrip().startswith("#"):
                terminal.run(line.strip())
                if terminal.over:
                    break
                if waiting := terminal.position.waiting:
                    terminal.show([Remark(f"{waiting.wanted}:")])
    terminal.status(ROWS_SHOWN)


@click.command()
@click.argument("system", default="exorcism")
@click.pass_context
def demo(context: click.Context, system: str) -> None:
    """Play an example here in the terminal: an exorcism, unless you name another game.

    Example: vade demo
    """
    context.invoke(play, scene=systems.find(system).name)
