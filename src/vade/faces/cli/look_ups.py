"""The commands that need no scene and no campaign: new, rules, sheet and bestiary."""

from pathlib import Path

import click

from vade import systems
from vade.app.reports import bestiary_report, rules_report
from vade.core.errors import located
from vade.core.rulesets import Ruleset
from vade.core.views.shapes import Fact, Remark
from vade.faces.cli import options, output
from vade.house_rules import files
from vade.inputs import scene_files
from vade.inputs.bestiary import entries


@click.command()
@click.argument("system")
@click.option("--party", is_flag=True, help="One for a whole table of players.")
def new(system: str, party: bool) -> None:
    """Print a commented, working scene to edit.

    Example: vade new possession > cellar.toml
    """
    click.echo(scene_files.example_text(systems.find(system), party), nl=False)


@click.command()
@click.argument("system", required=False)
@click.argument("topic", required=False)
def rules(system: str | None, topic: str | None) -> None:
    """Look up a game's rules, moves, fields and rulings, or one TOPIC among them.

    Example: vade rules exorcism X14
    """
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
        output.show(rules_report.by_keys(found, ruleset))


@click.command()
@click.argument("file", type=options.PATH)
@options.as_json
def sheet(file: Path, as_json: bool) -> None:
    """Show what vade reads from a Hero Designer file, and what to check.

    Example: vade sheet my-character.hdc
    """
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


@click.command()
@click.argument("game", required=False)
def bestiary(game: str | None) -> None:
    """List the ready-made foes and victims, each with its odds against the game's example.

    Example: vade bestiary exorcism
    """
    games = [systems.find(game)] if game else filter(entries, map(systems.find, systems.names()))
    output.show(*map(bestiary_report.shapes, games))
