"""The commands for one scene: odds, play, demo, new, rules and sheet."""

import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vade.core.errors import BadInput, located
from vade.faces.cli import opening, options, output, streams

if TYPE_CHECKING:
    from vade.faces.cli.playing.terminal import Terminal
    from vade.inputs.drafts import Draft


@click.command()
@options.scene_to_ask_about
@click.option(
    "--map", "with_map", is_flag=True, help="Add a map of the best move at every pair of tallies."
)
def odds(
    scene: str | None, sets: Sequence[str], path: Path | None, as_json: bool, with_map: bool
) -> None:
    """Show the exact odds of a scene.

    Example: vade odds exorcism --set exorcist.ego=20
    """
    from vade.app.reports import odds_report

    what = opening.what_if(scene, sets, path, err=as_json)
    made = what.scene()
    if as_json:
        with output.progress_bar():
            found = odds_report.as_json(made)
        output.print_json(found)
        return
    from vade.core.views.shapes import Remark
    from vade.inputs.drafts import title

    heading = [Remark(str(title(made)))]
    maps = odds_report.best_play_maps(made) if with_map else ()
    output.show(chain(heading, odds_report.plain_odds(made)), odds_report.best_odds(made), maps)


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
    number: int | None,
    dice: str,
    seed: int | None,
    as_json: bool,
) -> None:
    """Referee a scene, a move a line. With no SCENE, go on with the last game.

    Example: vade play exorcism --dice table --campaign chronicle.vade
    """
    from vade.app.play import How, latest_scene, start
    from vade.core.moves import Set
    from vade.core.schema.changes import read_change
    from vade.faces.cli.playing.terminal import Terminal

    at_prompt, draft = streams.someone_is_typing(), opening.named_draft(scene, sets, path)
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
        from vade.faces.cli import beginning

        click.echo(f"Started a new campaign: {path}", err=True)
        beginning.tell_if_assumed(session, path)
    if started:
        terminal.tell(started)
    elif sets:
        with located("--set"):
            terminal.play(Set, {"changes": [*map(read_change, sets)]}, [])
    _take_lines(terminal, at_prompt, resumed=not started)
    if as_json:
        output.print_json(terminal.as_json())


def _unnamed_campaign(draft: "Draft | None", at_prompt: bool) -> Path | None:
    """With no campaign named, a game at the prompt is saved all the same, and a script is not."""
    from vade import data_folder

    if at_prompt:
        return data_folder.new_game(draft.system.name) if draft else data_folder.last_game()
    if not draft:
        raise BadInput("Name a scene to play, or --campaign FILE to go on with one.")
    return None


def _take_lines(terminal: "Terminal", at_prompt: bool, resumed: bool) -> None:
    if at_prompt:
        from vade.faces.cli.playing import prompt

        prompt.run(terminal, resumed)
    else:
        from vade.faces.cli.playing import script

        script.run(terminal, sys.stdin.buffer)


@click.command()
@click.argument("system", default="exorcism")
@click.pass_context
def demo(context: click.Context, system: str) -> None:
    """Play an example here in the terminal: an exorcism, unless you name another game.

    Example: vade demo
    """
    from vade import systems

    context.invoke(play, scene=systems.find(system).name)


@click.command()
@click.argument("system")
@click.option("--party", is_flag=True, help="One for a whole table of players.")
def new(system: str, party: bool) -> None:
    """Print a commented, working scene to edit.

    Example: vade new possession > cellar.toml
    """
    from vade import systems
    from vade.inputs.scene_files import example_text

    click.echo(example_text(systems.find(system), party), nl=False)


@click.command()
@click.argument("system", required=False)
@click.argument("topic", required=False)
def rules(system: str | None, topic: str | None) -> None:
    """Look up a game's rules, moves, fields and rulings, or one TOPIC among them.

    Example: vade rules exorcism X14
    """
    from vade import systems
    from vade.app.reports import rules_report
    from vade.core.rulesets import Ruleset
    from vade.core.views.shapes import Fact
    from vade.house_rules import files

    if not system:
        output.show(Fact(name, systems.find(name).summary) for name in systems.names())
        for fault in systems.broken_files():
            click.echo(fault, err=True)
        click.echo(f"House rules go in {files.folder()}", err=True)
        return
    found = systems.find(system)
    ruleset = Ruleset.checked(found.scene)
    if topic:
        output.show(rules_report.look_up(found, ruleset, topic))
    else:
        output.show(rules_report.everything(found, ruleset))


@click.command()
@click.argument("file", type=options.PATH)
@options.as_json
def sheet(file: Path, as_json: bool) -> None:
    """Show what vade reads from a Hero Designer file, and what to check.

    Example: vade sheet my-character.hdc
    """
    from vade.core.views.shapes import Fact, Remark
    from vade.inputs import scene_files

    with located(str(file)):
        imported = scene_files.sheet_reader().read(scene_files.read_bytes(file), file.name)
    if as_json:
        output.print_json({**imported.fields, "notes": imported.notes})
        return
    held = {
        key: "yes" if value is True else value for key, value in imported.fields.items() if value
    }
    output.show(
        [*(Fact(key, str(value)) for key, value in held.items()), *map(Remark, imported.notes)]
    )


COMMANDS = (play, odds, demo, new, rules, sheet)
