"""Starting scenes, and keeping the characters that they draw on."""

from dataclasses import replace
from typing import NamedTuple

from vade import systems
from vade.app.reports import campaign_report
from vade.app.seat_view import lines_of
from vade.campaign.journal import Entry
from vade.core.errors import BadInput, IllegalMove, Missing, located
from vade.core.features import attachments_of
from vade.core.scene import Scene
from vade.core.schema.changes import Change, Changes
from vade.core.schema.coerce import Raw
from vade.core.system import System
from vade.core.text import fold, listed
from vade.core.views.visibility import Sight
from vade.faces.discord import cards, queries, uploads
from vade.faces.discord.context import Context, Seats
from vade.faces.discord.markup import mention
from vade.faces.discord.rendering import log_post, shapes_post
from vade.faces.discord.replies import Reply
from vade.inputs import command_line, scene_files
from vade.inputs.attachments import Notes
from vade.inputs.drafts import Draft


def opened(context: Context, entry: Entry, seats: Seats, caption: str) -> Reply:
    """Make a scene that has just started this channel's."""
    before, here = context.scene_if_any(), context.host(entry.scene, seats)
    if before and not before.system.turn(before.position.scene).outcome:
        caption += f" · scene {before.number} is put away, unfinished"
    public = lines_of(entry, here.position.players_see)
    card = cards.card(here, log_post(caption, public))
    if not here.seat.gm:
        return Reply(card=card)
    # Such as what was read from a file for one of the GM's sides.
    secrets = [line for line in lines_of(entry, here.sight) if line not in public]
    private = log_post("As only GMs see it", secrets) if secrets else None
    return Reply(card=card, private=private, then=queries.panel, then_solves=True)


def _start(
    context: Context, draft: Draft, settings: str, seats: Seats | None = None, fresh: bool = False
) -> Reply:
    entry = context.campaign.start(
        scene_files.overridden(draft, command_line.read_changes(settings)), fresh_names=fresh
    )
    return opened(context, entry, seats or Seats(), f"A new scene · {mention(context.caller.user)}")


def from_options(context: Context, system: System[Scene], options: Changes, settings: str) -> Reply:
    """Options override the attached files, and settings override both."""
    context.require_gm()
    changes, notes = uploads.read(system, context.uploads)
    blank: Raw = {side: {} for side, spec in system.sides.items() if not spec.is_list}
    try:
        return _start(
            context, Draft(system, blank, notes).changed(changes).changed(options), settings
        )
    except Missing as error:
        hint = "Or name a character whom the campaign knows, or try /example."
        raise BadInput(f"{error.message} {hint}", field=error.field) from None


def from_example(context: Context, game: str, settings: str) -> Reply:
    context.require_gm()
    return _start(context, scene_files.example(game), settings, fresh=True)


def from_file(context: Context, settings: str) -> Reply:
    context.require_gm()
    file = context.uploads["file"]
    takers = [
        f"/{name}"
        for name in systems.names()
        if any(file.name.lower().endswith(a.suffixes) for a in attachments_of(systems.find(name)))
    ]
    if takers or file.name.lower().endswith(".vade"):
        hint = f"Attach this one to {listed(takers, 'or')}." if takers else ""
        raise BadInput(f"A scene is a .toml or .json file. {hint}")
    with located(file.name):
        draft = scene_files.read_scene(file.data, file.name)
    return _start(context, replace(draft, origin=file.name), settings)


def follow_on(context: Context, written: str) -> Reply:
    """The players keep their seats."""
    here = context.scene()
    here.require_gm()
    changes, notes = scene_files.with_files(here.system, command_line.read_changes(written))
    draft = replace(context.campaign.follow_on(here.number, changes), notes=notes)
    return _start(context, draft, "", Seats(players=here.seats.players))


class GameSide(NamedTuple):
    system: System[Scene]
    side: str


def every_side() -> dict[str, GameSide]:
    """Each side of each game, by GAME.SIDE."""
    games = map(systems.find, systems.names())
    return {
        f"{system.name}.{side}": GameSide(system, side) for system in games for side in system.sides
    }


def character(context: Context, name: str, role: str | None, written: str) -> Reply:
    """Show a character, after any changes. One who is new needs a `role`."""
    context.require_gm()
    if not (written or context.uploads or (role and role not in _roles(context, name))):
        return Reply(
            private=shapes_post("Character", campaign_report.sheets(context.campaign, name))
        )
    system, side = _role(context, name, role)
    changes, notes = list[Change](), Notes()
    if file := context.uploads.get("file"):
        own = [each.path for each in attachments_of(system) if each.path.startswith(f"{side}.")]
        if not own:
            raise BadInput(f"There is no file for this side of {system.title}.")
        changes, notes = uploads.read(system, {own[0]: file})
        changes = [change for change in changes if not change.path.means(f"{side}.name")]
    typed = [change.within(side) for change in command_line.read_changes(written)]
    typed, typed_notes = scene_files.with_files(system, typed)
    changes, notes = changes + typed, notes + typed_notes
    fields = [change.inside(side) for change in changes]
    entry = context.campaign.edit(system.name, side, name, fields, [note for _, note in notes])
    sheet = shapes_post("Character", campaign_report.sheets(context.campaign, name))
    told = log_post("", lines_of(entry, Sight(None)))
    return Reply(private=replace(sheet, text=told.text, file=told.file or sheet.file))


def _roles(context: Context, name: str) -> list[str]:
    found = [m for m in context.campaign.members() if fold(m.character.called) == fold(name)]
    return [f"{member.system.name}.{member.character.side}" for member in found]


def _role(context: Context, name: str, role: str | None) -> GameSide:
    found = [role] if role else _roles(context, name)
    if len(found) != 1:
        why = "That name has several roles" if found else "That name is new to the campaign"
        raise IllegalMove(f"{why}, so say which side.")
    return every_side()[found[0]]
