"""Time passing for the whole campaign (T8)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from vade.campaign import records
from vade.campaign.journal import Entry
from vade.campaign.records import Roster
from vade.campaign.world import World
from vade.core.errors import IllegalMove
from vade.core.features import dues_of
from vade.core.moves import Advance
from vade.core.phrases import Mention, Phrase, listing
from vade.core.scene import Scene
from vade.core.table import Table
from vade.core.time.calendar import Calendar, destination
from vade.core.time.chronicle import Chronicle
from vade.core.time.dues import Timed, run
from vade.core.views.log import Effect, Line
from vade.core.views.visibility import GM_ONLY, Shown
from vade.inputs.drafts import system_of


def _everyone(world: World, scene: Scene | None) -> Iterator[tuple[str, Timed]]:
    """The scene's cast in its own order, then every other character, each with their game."""
    on_stage = set()
    if scene:
        dues = partial(dues_of, system_of(scene), scene.rulings)
        for who in scene.cast():
            on_stage.add((scene.system, who.side, who.name))
            yield scene.system, Timed(who, dues)
    for member in records.members(world):
        who, game = member.character, member.system
        if (game.name, who.side, who.name) not in on_stage:
            yield game.name, Timed(who, partial(dues_of, game, member.rulings), offstage=True)


def advance(
    world: World, scene: Scene | None, calendar: Calendar, move: Advance, table: Table
) -> tuple[Scene | None, list[Shown[Line]]]:
    """The scene afterwards, and the story of what happened."""
    until = destination(calendar, move.to, move.by)
    everyone = list(_everyone(world, scene))
    chronicle = Chronicle(table, calendar.place)
    after, now = run([timed for _, timed in everyone], calendar, until, table, chronicle)
    calendar, cast = calendar.but(now=now), []
    records.put_calendar(world, calendar, now_given=True)
    moved_on = []
    for (game, timed), who in zip(everyone, after, strict=True):
        moved_on.append(timed._replace(character=who))
        if not timed.offstage:
            cast.append(who)
        elif who is not timed.character:
            Roster(world, game).keep(who)
    lines = [*chronicle.lines(), Effect("T8", f"It is now {calendar.place.say(now)}.").line()]
    for next_ in _upcoming(moved_on, calendar)[:3]:
        when = calendar.place.say(next_.when)
        text = Phrase("Next, {}: {}: {}.", when, next_.what, listing(next_.names))
        lines.append(Effect(next_.rule, text, next_.about, kind="notice").line())
    if scene:
        scene = scene.recast(cast).but(calendar=calendar)
    return scene, lines


def refuse_if_held_up(world: World, waiting: Sequence[Entry]) -> None:
    """The clock stands still for a move that waits for a die, if time matters to that move."""
    for entry in waiting:
        if entry.verb == Advance.verb() or has_dues(records.load(world, entry.scene)):
            raise IllegalMove(
                f"The clock cannot move while {entry.verb} waits for a die in scene {entry.scene}. "
                "Roll it there, or cancel it."
            )


def has_dues(scene: Scene) -> bool:
    """Whether time will do anything to someone in the scene."""
    system, place, now = system_of(scene), scene.calendar.place, scene.calendar.now
    return any(dues_of(system, scene.rulings, who, place, now) for who in scene.cast())


@dataclass(frozen=True)
class Upcoming:
    when: datetime
    rule: str
    what: str
    names: list[Mention]
    about: tuple[str, ...]


def upcoming(world: World, calendar: Calendar) -> list[Upcoming]:
    """What falls due next for each character, soonest first."""
    return _upcoming([timed for _, timed in _everyone(world, None)], calendar)


def _upcoming(cast: list[Timed], calendar: Calendar) -> list[Upcoming]:
    found: dict[tuple[datetime, str, str, tuple[str, ...]], list[Mention]] = {}
    place = calendar.place
    for timed in cast:
        side = timed.character.side
        about = (side, GM_ONLY) if timed.offstage else (side,)
        for due in timed.dues(timed.character, place, calendar.now):
            found.setdefault((due.when, due.rule, due.what, about), []).append(
                timed.character.mention
            )
    return [
        Upcoming(when, rule, what, names, about)
        for (when, rule, what, about), names in sorted(found.items())
    ]
