"""The commands for a campaign's characters."""

from collections.abc import Sequence
from pathlib import Path

import click

from vade import systems
from vade.app import character_files, people
from vade.app.session import Session
from vade.core.errors import BadInput, located
from vade.core.schema.changes import read_change
from vade.core.text import fold, nearest, quoted
from vade.faces.cli import options, output
from vade.faces.cli.opening import open_campaign, open_to_change, tell
from vade.faces.cli.options import campaign_argument, field_changes, to_file
from vade.inputs import portraits, scene_files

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
    opened = open_to_change(file)
    member = people.find(opened, name).role(side)
    _edit(opened, member.system.name, member.character.side, member.person.name, changes)


def _edit(opened: Session, game: str, side: str, name: str | None, written: Sequence[str]) -> None:
    typed, files = [*map(read_change, written)], scene_files.folder(Path())
    tell(people.edit_typed(opened, systems.find(game), side, name, typed, files, new=not name))


@click.command()
@campaign_argument
@click.argument("old")
@click.argument("new")
@which_game
def rename(file: Path, old: str, new: str, game: str | None) -> None:
    """Give a character another name. They keep their record, their scenes and their seat.

    Example: vade campaign rename chronicle.vade Agnes "Sister Agnes"
    """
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
    if bool(picture) == remove:
        raise BadInput("Name a PICTURE, or give --remove.")
    image = None
    if picture:
        with located(str(picture)):
            image = portraits.read(scene_files.read_bytes(picture, portraits.LARGEST_FILE))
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
    opened = open_campaign(file)
    written = character_files.with_herd if herd else character_files.as_file
    output.write(target, [written(opened, people.find(opened, name, game)).text])


@click.command("load-character")
@campaign_argument
@click.argument("saved", type=options.PATH)
@click.option("--name", metavar="NAME", help="What to call them here, if their own is taken.")
def load_character(file: Path, saved: Path, name: str | None) -> None:
    """Add a character from a file that save-character wrote.

    Example: vade campaign load-character chronicle.vade agnes.toml --name "Young Agnes"
    """
    opened = open_to_change(file)
    with located(str(saved)):
        data = scene_files.read_bytes(saved, character_files.LARGEST_FILE)
        tell(character_files.load(opened, data, name))


@click.command()
@campaign_argument
@click.argument("name")
@click.argument("other")
def join(file: Path, name: str, other: str) -> None:
    """Make one person of two who have sheets in different games. They keep the first NAME.

    Example: vade campaign join chronicle.vade Agnes "Agnes (Possession)"
    """
    opened = open_to_change(file)
    tell(people.join(opened, people.find(opened, name), people.find(opened, other)))


COMMANDS = (add, edit, rename, join, copy, retire, portrait, save_character, load_character)
