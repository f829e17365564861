"""The commands for a campaign's characters."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vade.core.errors import BadInput, located
from vade.faces.cli import options, output
from vade.faces.cli.campaign.shared import campaign_argument, field_changes, tell, to_file
from vade.faces.cli.opening import open_campaign, open_to_change

if TYPE_CHECKING:
    from vade.app.session import Session

which_game = click.option(
    "--game", metavar="GAME", help="Only their sheet of this game, or the namesake who has one."
)


@click.command()
@campaign_argument
@click.argument("side")
@field_changes
def add(file: Path, side: str, changes: Sequence[str]) -> None:
    """Add a character for a SIDE of a game, from fields, sheet=FILE or bestiary=NAME.

    Example: vade campaign add chronicle.vade exorcist name=Agnes ego=18 spd=3
    """
    from vade import systems
    from vade.core.text import fold, nearest, quoted

    games = {key: name for name in systems.names() for key in systems.find(name).sides}
    if not (key := next((k for k in games if k in (fold(side), f"{fold(side)}s")), None)):
        raise BadInput(f"{quoted(side)} is no side. {nearest(side, games)}")
    _edit(open_to_change(file), games[key], key, None, changes)


@click.command()
@campaign_argument
@click.argument("name")
@field_changes
@click.option("--side", metavar="SIDE", help="Which of their sheets, if they have several.")
def edit(file: Path, name: str, changes: Sequence[str], side: str | None) -> None:
    """Change a character: their sheet, notes or lasting figures, or how their scenes start.

    Example: vade campaign edit chronicle.vade Agnes overall_levels=2
    """
    from vade.app import people

    opened = open_to_change(file)
    member = people.find(opened, name).role(side)
    _edit(opened, member.system.name, member.character.side, member.person.name, changes)


def _edit(
    opened: "Session", game: str, side: str, name: str | None, written: Sequence[str]
) -> None:
    from vade import systems
    from vade.app import people
    from vade.core.schema.changes import read_change
    from vade.inputs import scene_files

    given = [read_change(text).within(side) for text in written]
    whole, notes = scene_files.with_files(systems.find(game), given, scene_files.folder(Path()))
    named = [str(change.value) for change in whole if change.path.means(f"{side}.name")]
    changes = [change.inside(side) for change in whole if not change.path.means(f"{side}.name")]
    if name and any(change.path.means(f"{side}.name") for change in given):
        raise BadInput("For another name, use: vade campaign rename FILE OLD NEW")
    if not (name or named):
        raise BadInput("Give name=NAME, or a sheet that has one.")
    told = [note for _, note in notes]
    tell(people.edit(opened, game, side, name or named[-1], changes, told, new=not name))


@click.command()
@campaign_argument
@click.argument("old")
@click.argument("new")
@which_game
def rename(file: Path, old: str, new: str, game: str | None) -> None:
    """Give a character another name. They keep their record, their scenes and their seat.

    Example: vade campaign rename chronicle.vade Agnes "Sister Agnes"
    """
    from vade.app import people

    opened = open_to_change(file)
    known = people.find(opened, old, game)
    tell(people.rename(opened, known, new))


@click.command()
@campaign_argument
@click.argument("name")
@click.argument("new")
@which_game
def copy(file: Path, name: str, new: str, game: str | None) -> None:
    """Add a NEW character with the same sheet, to whom nothing has happened yet.

    Example: vade campaign copy chronicle.vade Agnes "Sister Maud"
    """
    from vade.app import people

    opened = open_to_change(file)
    tell(people.copy(opened, people.find(opened, name, game), new))


@click.command()
@campaign_argument
@click.argument("name")
@click.option("--back", is_flag=True, help="Bring them out of retirement.")
@which_game
def retire(file: Path, name: str, back: bool, game: str | None) -> None:
    """Keep a character's record, but offer them to no scene, and let time leave them be.

    Example: vade campaign retire chronicle.vade Agnes
    """
    from vade.app import people

    opened = open_to_change(file)
    known = people.find(opened, name, game)
    tell(people.retire(opened, known, retired=not back))


@click.command()
@campaign_argument
@click.argument("name")
@click.argument("picture", type=options.PATH, required=False)
@click.option("--remove", is_flag=True, help="Take their portrait away.")
@which_game
def portrait(file: Path, name: str, picture: Path | None, remove: bool, game: str | None) -> None:
    """Give a character a portrait: a JPEG, PNG, WebP, AVIF or GIF of up to 60 MB.

    Example: vade campaign portrait chronicle.vade Agnes agnes.png
    """
    from vade.app import people
    from vade.inputs import portraits
    from vade.inputs.scene_files import read_bytes

    if bool(picture) == remove:
        raise BadInput("Name a PICTURE, or give --remove.")
    with located(str(picture or "")):
        image = portraits.read(read_bytes(picture, portraits.LARGEST_FILE)) if picture else None
    opened = open_to_change(file)
    known = people.find(opened, name, game)
    tell(people.set_portrait(opened, known, image))


@click.command("save-character")
@campaign_argument
@click.argument("name")
@to_file
@which_game
@click.option("--herd", is_flag=True, help="With their herd, as a scene file.")
def save_character(
    file: Path, name: str, target: Path | None, game: str | None, herd: bool
) -> None:
    """Write a character to a file that another campaign can read.

    Example: vade campaign save-character chronicle.vade Agnes -o agnes.toml
    """
    from vade.app import character_files, people

    opened = open_campaign(file)
    written = character_files.with_herd if herd else character_files.as_file
    output.write(target, [written(opened, people.find(opened, name, game))])


@click.command("load-character")
@campaign_argument
@click.argument("saved", type=options.PATH)
@click.option("--name", metavar="NAME", help="What to call them here, if their own is taken.")
def load_character(file: Path, saved: Path, name: str | None) -> None:
    """Add a character from a file that save-character wrote.

    Example: vade campaign load-character chronicle.vade agnes.toml --name "Young Agnes"
    """
    from vade.app import character_files
    from vade.inputs.scene_files import read_bytes

    opened = open_to_change(file)
    with located(str(saved)):
        tell(character_files.load(opened, read_bytes(saved, character_files.LARGEST_FILE), name))


@click.command()
@campaign_argument
@click.argument("name")
@click.argument("other")
def join(file: Path, name: str, other: str) -> None:
    """Make one person of two who have sheets in different games. They keep the first NAME.

    Example: vade campaign join chronicle.vade Agnes "Agnes (Possession)"
    """
    from vade.app import people

    opened = open_to_change(file)
    tell(people.join(opened, people.find(opened, name), people.find(opened, other)))


COMMANDS = (add, edit, rename, join, copy, retire, portrait, save_character, load_character)
