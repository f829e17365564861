"""Starting scenes, and keeping the characters that they draw on."""

from dataclasses import replace
from typing import Any

from vade import systems
from vade.campaign.entries import Entry
from vade.core.errors import BadInput, IllegalMove, Missing, located
from vade.core.paths import Changes
from vade.core.secrets import Sight
from vade.core.spelling import Raw
from vade.core.system import System
from vade.core.text import fold, listed
from vade.faces import overview
from vade.faces.discord import cards, looking, uploads
from vade.faces.discord.drawing import report, story
from vade.faces.discord.markup import mention
from vade.faces.discord.replies import Reply
from vade.faces.discord.visit import Seats, Visit
from vade.faces.screen import lines_of
from vade.scenes import files, lines
from vade.scenes.attachments import Notes
from vade.scenes.making import Draft


def opened(visit: Visit, entry: Entry, seats: Seats, caption: str) -> Reply:
    """Make a scene that has just started this channel's."""
    before, sitting = visit.here(), visit.host(entry.scene, seats)
    if before and not before.system.turn(before.position.scene).outcome:
        caption += f" · scene {before.number} is put away, unfinished"
    public = lines_of(entry, sitting.position.players_see)
    card = cards.card(sitting, story(caption, public))
    if not sitting.seat.gm:
        return Reply(card=card)
    # Such as what was read from a file for one of the GM's sides.
    secrets = [line for line in lines_of(entry, sitting.sight) if line not in public]
    private = story("As only GMs see it", secrets) if secrets else None
    return Reply(card=card, private=private, then=looking.panel, then_solves=True)


def _start(
    visit: Visit, draft: Draft, settings: str, seats: Seats | None = None, fresh: bool = False
) -> Reply:
    entry = visit.campaign.start(
        files.overridden(draft, lines.read_changes(settings)), fresh_names=fresh
    )
    return opened(visit, entry, seats or Seats(), f"A new scene · {mention(visit.caller.user)}")


def from_options(visit: Visit, system: System[Any], options: Changes, settings: str) -> Reply:
    """Options override the attached files, and settings override both."""
    visit.require_gm()
    changes, notes = uploads.read(system, visit.uploads)
    blank: Raw = {side: {} for side, spec in system.sides.items() if spec.kind == "section"}
    try:
        return _start(
            visit, Draft(system, blank, notes).changed(changes).changed(options), settings
        )
    except Missing as error:
        hint = "Or name a character whom the campaign knows, or try /example."
        raise BadInput(f"{error.message} {hint}", field=error.field) from None


def from_example(visit: Visit, game: str, settings: str) -> Reply:
    visit.require_gm()
    return _start(visit, files.example(game), settings, fresh=True)


def from_file(visit: Visit, settings: str) -> Reply:
    visit.require_gm()
    file = visit.uploads["file"]
    takers = [
        f"/{name}"
        for name in systems.names()
        if any(file.name.lower().endswith(a.suffixes) for a in systems.find(name).attachments)
    ]
    if takers or file.name.lower().endswith(".vade"):
        hint = f"Attach this one to {listed(takers, 'or')}." if takers else ""
        raise BadInput(f"A scene is a .toml or .json file. {hint}")
    with located(file.name):
        draft = files.read_scene(file.data, file.name)
    return _start(visit, replace(draft, origin=file.name), settings)


def follow_on(visit: Visit, written: str) -> Reply:
    """The players keep their seats."""
    sitting = visit.sitting()
    sitting.require_gm()
    changes, notes = files.with_files(sitting.system, lines.read_changes(written))
    draft = replace(visit.campaign.follow_on(sitting.number, changes), notes=notes)
    return _start(visit, draft, "", Seats(players=sitting.seats.players))


def every_side() -> dict[str, tuple[System[Any], str]]:
    """By GAME.SIDE."""
    games = map(systems.find, systems.names())
    return {f"{system.name}.{side}": (system, side) for system in games for side in system.sides}


def character(visit: Visit, name: str, role: str | None, written: str) -> Reply:
    """Show a character, after any changes. One who is new needs a `role`."""
    visit.require_gm()
    if not (written or visit.uploads or (role and role not in _roles(visit, name))):
        return Reply(private=report("Character", overview.sheets(visit.campaign, name)))
    system, side = _role(visit, name, role)
    changes, notes = Raw(), Notes()
    if file := visit.uploads.get("file"):
        own = [each.path for each in system.attachments if each.path.startswith(f"{side}.")]
        if not own:
            raise BadInput(f"There is no file for this side of {system.title}.")
        changes, notes = uploads.read(system, {own[0]: file})
        changes.pop(f"{side}.name", None)
    typed = {f"{side}.{path}": value for path, value in lines.read_changes(written).items()}
    typed, typed_notes = files.with_files(system, typed)
    changes, notes = changes | typed, notes + typed_notes
    fields = {path.removeprefix(f"{side}."): value for path, value in changes.items()}
    entry = visit.campaign.edit(system.name, side, name, fields, [note for _, note in notes])
    sheet = report("Character", overview.sheets(visit.campaign, name))
    told = story("", lines_of(entry, Sight(None)))
    return Reply(private=replace(sheet, text=told.text, file=told.file or sheet.file))


def _roles(visit: Visit, name: str) -> list[str]:
    found = [m for m in visit.campaign.members() if fold(m.character.called) == fold(name)]
    return [f"{member.system.name}.{member.character.side}" for member in found]


def _role(visit: Visit, name: str, role: str | None) -> tuple[System[Any], str]:
    found = [role] if role else _roles(visit, name)
    if len(found) != 1:
        why = "That name has several roles" if found else "That name is new to the campaign"
        raise IllegalMove(f"{why}, so say which side.")
    return every_side()[found[0]]
