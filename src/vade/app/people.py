"""The campaign's people: finding one, how they stand, and all that the GM does to them (T6)."""

from collections.abc import Sequence
from dataclasses import dataclass

from vade.app import uploads
from vade.app.named_files import File
from vade.app.playing.play import Played, outside
from vade.app.session import Session
from vade.campaign.people import editing, field_kinds
from vade.campaign.people.holds import Holds
from vade.campaign.people.persons import People, Person
from vade.campaign.people.sheets import Member, members
from vade.core.errors import BadInput, Missing
from vade.core.phrases import Phrase, typed_or
from vade.core.scene import Character, Scene
from vade.core.schema.changes import Change, Changes, as_changes
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import specs
from vade.core.system import System
from vade.core.text import clean, fold, listed
from vade.core.time.calendar import Calendar
from vade.inputs import scene_files
from vade.inputs.attachments import Opener

__all__ = ["Member", "Person"]

SheetValues = dict[tuple[str, str], Raw]  # a person's values, by game and side


@dataclass(frozen=True)
class Known:
    """A person, in each role that they have played.

    `standing` is how they are now. A `namesake` may be the same person, and can be joined to them.
    """

    person: Person
    roles: list[Member]
    standing: list[str]
    namesake: Person | None

    @property
    def name(self) -> str:
        return self.person.name

    def role(self, side: str | None) -> Member:
        """The one that is meant. With no `side`, they must have had only one."""
        fitting = [x for x in self.roles if not side or x.character.side == fold(side)]
        if len(fitting) != 1:
            theirs = listed([each.character.side for each in self.roles], "or")
            how = typed_or(", with --side", "")
            raise BadInput(Phrase("Say which of {}'s sheets{}: {}.", self.name, how, theirs))
        return fitting[0]

    def sheet(self, game: str, side: str) -> Member | None:
        fitting = (x for x in self.roles if (x.system.name, x.character.side) == (game, side))
        return next(fitting, None)


def everyone(session: Session) -> list[Known]:
    """By name, with the retired last."""
    campaign, roles = session.as_gm(), dict[str, list[Member]]()
    world, calendar = campaign.documents(), campaign.calendar()
    for member in members(world):
        roles.setdefault(member.person.id, []).append(member)
    people, holds = People.of(world), Holds.of(world)
    namesakes = _namesakes(people)
    found = (_known(x, roles.get(x.id, []), holds, calendar, namesakes) for x in people)
    return sorted(found, key=lambda each: (each.person.retired, fold(each.name)))


def find(session: Session, name: str, game: str | None = None) -> Known:
    """By a present name or, failing that, a former one. With a `game`, only its roles."""
    campaign = session.as_gm()
    with campaign.reading() as world:
        people = People.of(world)
        renamed = [x for x in people if fold(name) in map(fold, x.former)]
        is_former = len(renamed) == 1 and not people.named(name)
        person = renamed[0] if is_former else people.required(name)
        namesakes = _namesakes(people)
        if game and fold(game) not in person.sheets:
            person = _in_game(person, namesakes.get(person.id), fold(game))
        roles = [x for x in campaign.members(person) if not game or x.system.name == fold(game)]
        return _known(person, roles, Holds.of(world), campaign.calendar(), namesakes)


def with_id(session: Session, id: str) -> Known:
    """Whatever they have since been called, and whomever they have been joined to."""
    if not (person := session.as_gm().people().by_id(id)):
        raise BadInput("They are no longer in the campaign.")
    return find(session, person.name)


def _in_game(person: Person, namesake: Person | None, game: str) -> Person:
    if namesake and game in namesake.sheets:
        return namesake
    games = listed(list(person.sheets))
    raise BadInput(f"{person.name} has a sheet only in {games}.", field="game")


def _namesakes(people: People) -> dict[str, Person]:
    """By id, both ways round."""
    found: dict[str, Person] = {}
    for person in people:
        other = people.by_id(person.namesake)
        if other and not other.sheets.keys() & person.sheets.keys():
            found |= {person.id: other, other.id: person}
    return found


def _known(
    person: Person,
    roles: list[Member],
    holds: Holds,
    calendar: Calendar,
    namesakes: dict[str, Person],
) -> Known:
    standing = [
        *["Retired"] * person.retired,
        *["Dead"] * person.dead,
        *(mark for x in roles for mark in x.system.lasting_conditions(x.character, calendar)),
        *holds.in_words(person.id),
        *([f"Known to players as {person.alias}"] if person.alias else []),
    ]
    return Known(person, roles, list(dict.fromkeys(standing)), namesakes.get(person.id))


def portrait(session: Session, name: str) -> str | None:
    return session.as_gm().portrait(name)


# Changing them. Each of these is undone outside any scene.


def edit(
    session: Session,
    game: str,
    side: str,
    name: str,
    changes: Changes,
    notes: Sequence[str] = (),
    *,
    new: bool = False,
) -> Played:
    """Change a person's sheet, or add one. One that is `new` must not be there already."""
    if not clean(name).strip():
        raise Missing("The campaign remembers a character by name. Give one.", field="name")
    return Played.of(session.as_gm().edit(game, side, name, changes, notes, new=new))


def edit_typed(
    session: Session,
    system: System[Scene],
    side: str,
    name: str | None,
    typed: Changes,
    opener: Opener = scene_files.no_files,
    *,
    file: File | None = None,
    new: bool = False,
) -> Played:
    """As `edit`, with any bestiary entry or file that is named, and over any attached `file`.

    With a `name` they keep it, whichever those have.
    """
    if name and any(change.path.means("name") for change in typed):
        how = typed_or("use: vade campaign rename FILE OLD NEW", "rename them.")
        raise BadInput(Phrase("For another name, {}", how))
    read, notes = uploads.read_for_side(system, side, file) if file else ([], [])
    more, more_notes = scene_files.with_files(system, [x.within(side) for x in typed], opener)
    changes = [each for change in read + more for each in _on_sheet(side, change)]
    named = [str(change.value) for change in changes if change.path.means("name")]
    if not (name or named):
        raise BadInput(Phrase("Give {}, or a sheet that has one.", typed_or("name=NAME", "a name")))
    figures = [change for change in changes if not change.path.means("name")]
    told = [note for _, note in notes + more_notes]
    return edit(session, system.name, side, name or named[-1], figures, told, new=new)


def _on_sheet(side: str, change: Change) -> Changes:
    """For a side that is a list, a file or an entry comes as a new row."""
    if change.path.means(side) and isinstance(change.value, list):
        return [each for row in change.value for each in as_changes(row)]
    return [change.inside(side)]


def save_sheet(
    session: Session,
    known: Known | None,
    game: str,
    side: str,
    changes: Changes,
    notes: Sequence[str] = (),
) -> Known:
    """Make a form's changes. One of the name renames whoever is `known`, or names a newcomer."""
    named = [str(change.value) for change in changes if change.path.means("name")]
    figures = [change for change in changes if not change.path.means("name")]
    name = named[0] if named else known.name if known else ""
    with session.as_gm().writing():
        if known and name != known.name:
            rename(session, known, name)
        if figures or not (known and known.sheet(game, side)):
            edit(session, game, side, name, figures, notes, new=not known)
        return find(session, clean(name))


def rename(session: Session, known: Known, to: str) -> Played:
    return outside(session, editing.RENAME, {"name": known.name, "to": to})


def retire(session: Session, known: Known, retired: bool = True) -> Played:
    return outside(session, editing.RETIRE, {"name": known.name, "retired": retired})


def set_portrait(session: Session, known: Known, image: str | None) -> Played:
    """The `image` is what `inputs.portraits` made of a picture."""
    return outside(session, editing.PORTRAIT, {"name": known.name, "image": image})


def join(session: Session, kept: Known, other: Known) -> Played:
    """Make one person of two. The one who is `kept` gives the name, and wins where they differ."""
    return outside(session, editing.JOIN, {"name": kept.name, "other": other.name})


def copy(session: Session, known: Known, name: str) -> Played:
    """Someone else with the same sheets, notes and portrait, to whom nothing has happened yet."""
    if not clean(name).strip():
        raise Missing("Give the copy a name of its own.", field="name")
    campaign, sheets = session.as_gm(), SheetValues()
    for member in known.roles:
        who = member.character
        values = field_kinds.unscathed(type(who), figures(who))
        if who.goes_by:
            del values["alias"]
        sheets[member.system.name, who.side] = values
    with campaign.writing():
        if taken := campaign.people().named(name):
            raise editing.name_taken(taken)
        return add(session, name, sheets, campaign.portrait(known.name))


def figures(who: Character) -> Raw:
    values = who.model_dump(exclude_defaults=True)
    return {key: value for key, value in values.items() if not specs(type(who))[key].hidden}


def add(session: Session, name: str, sheets: SheetValues, portrait: str | None) -> Played:
    """Give the person of this name these sheets, in games in which they have none."""
    campaign, games, made = session.as_gm(), set[str](), []
    with campaign.writing():
        for (game, side), values in sheets.items():
            changes = as_changes({key: value for key, value in values.items() if key != "name"})
            is_new = game not in games
            made.append(campaign.edit(game, side, name, changes, new=is_new, portrait=portrait))
            games.add(game)
    return Played.of(*made)
