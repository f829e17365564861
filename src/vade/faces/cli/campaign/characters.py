"""The commands for a campaign's characters."""

from collections.abc import Sequence
from pathlib import Path

import click

from vade import systems
from vade.app import character_files, people
from vade.app.playing.play import Played
from vade.app.session import Session
from vade.core.errors import BadInput, located
from vade.core.schema.changes import read_change
from vade.core.text import fold, nearest, quoted
from vade.faces.cli import options, output
from vade.faces.cli.opening import changes_campaign, reads_campaign
from vade.faces.cli.options import field_changes, to_file
from vade.inputs import portraits, scene_files

which_game = click.option(
    "--game", metavar="GAME", help="Only their sheet of this game, or the namesake who has one."
)


@changes_campaign
@click.argument("side")
@field_changes
def add(session: Session, side: str, changes: Sequence[str]) -> Played:
    """Add a character for a SIDE of a game, from fields, sheet=FILE or bestiary=NAME.

    Example: vade campaign add chronicle.vade exorcist name=Agnes ego=18 spd=3
    """
    games = {key: name for name in systems.names() for key in systems.find(name).sides}
    if not (key := next((k for k in games if k in (fold(side), f"{fold(side)}s")), None)):
        raise BadInput(f"{quoted(side)} is no side. {nearest(side, games)}")
    return _edit(session, games[key], key, None, changes)


@changes_campaign
@click.argument("name")
@field_changes
@click.option("--side", metavar="SIDE", help="Which of their sheets, if they have several.")
def edit(session: Session, name: str, changes: Sequence[str], side: str | None) -> Played:
    """Change a character: their sheet, notes or lasting figures, or how their scenes start.

    Example: vade campaign edit chronicle.vade Agnes overall_levels=2
    """
    member = people.find(session, name).role(side)
    return _edit(session, member.system.name, member.character.side, member.person.name, changes)


def _edit(session: Session, game: str, side: str, name: str | None, words: Sequence[str]) -> Played:
    typed, files = [*map(read_change, words)], scene_files.folder(Path())
    return people.edit_typed(session, systems.find(game), side, name, typed, files, new=not name)


@changes_campaign
@click.argument("old")
@click.argument("new")
@which_game
def rename(session: Session, old: str, new: str, game: str | None) -> Played:
    """Give a character another name. They keep their record, their scenes and their seat.

    Example: vade campaign rename chronicle.vade Agnes "Sister Agnes"
    """
    return people.rename(session, people.find(session, old, game), new)


@changes_campaign
@click.argument("name")
@click.argument("new")
@which_game
def copy(session: Session, name: str, new: str, game: str | None) -> Played:
    """Add a NEW character with the same sheet, to whom nothing has happened yet.

    Example: vade campaign copy chronicle.vade Agnes "Sister Maud"
    """
    return people.copy(session, people.find(session, name, game), new)


@changes_campaign
@click.argument("name")
@click.option("--back", is_flag=True, help="Bring them out of retirement.")
@which_game
def retire(session: Session, name: str, back: bool, game: str | None) -> Played:
    """Keep a character's record, but offer them to no scene, and let time leave them be.

    Example: vade campaign retire chronicle.vade Agnes
    """
    return people.retire(session, people.find(session, name, game), retired=not back)


@changes_campaign
@click.argument("name")
@click.argument("picture", type=options.PATH, required=False)
@click.option("--remove", is_flag=True, help="Take their portrait away.")
@which_game
def portrait(
    session: Session, name: str, picture: Path | None, remove: bool, game: str | None
) -> Played:
    """Give a character a portrait: a JPEG, PNG, WebP, AVIF or GIF of up to 60 MB.

    Example: vade campaign portrait chronicle.vade Agnes agnes.png
    """
    if bool(picture) == remove:
        raise BadInput("Name a PICTURE, or give --remove.")
    image = None
    if picture:
        with located(str(picture)):
            image = portraits.read(scene_files.read_bytes(picture, portraits.LARGEST_FILE))
    return people.set_portrait(session, people.find(session, name, game), image)


@reads_campaign
@click.argument("name")
@to_file
@which_game
@click.option("--herd", is_flag=True, help="With their herd, as a scene file.")
def save_character(
    session: Session, name: str, target: Path | None, game: str | None, herd: bool
) -> None:
    """Write a character to a file that another campaign can read.

    Example: vade campaign save-character chronicle.vade Agnes -o agnes.toml
    """
    written = character_files.with_herd if herd else character_files.as_file
    output.write(target, [written(session, people.find(session, name, game)).text])


@changes_campaign
@click.argument("saved", type=options.PATH)
@click.option("--name", metavar="NAME", help="What to call them here, if their own is taken.")
def load_character(session: Session, saved: Path, name: str | None) -> Played:
    """Add a character from a file that save-character wrote.

    Example: vade campaign load-character chronicle.vade agnes.toml --name "Young Agnes"
    """
    with located(str(saved)):
        data = scene_files.read_bytes(saved, character_files.LARGEST_FILE)
        return character_files.load(session, data, name)


@changes_campaign
@click.argument("name")
@click.argument("other")
def join(session: Session, name: str, other: str) -> Played:
    """Make one person of two who have sheets in different games. They keep the first NAME.

    Example: vade campaign join chronicle.vade Agnes "Agnes (Possession)"
    """
    return people.join(session, people.find(session, name), people.find(session, other))
