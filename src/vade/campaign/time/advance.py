"""Time passing for the whole campaign (T8)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from vade.campaign.people.sheets import Sheets, are_alike, members
from vade.campaign.scenes import scenes
from vade.campaign.storage.journal import NO_SCENE, Entry
from vade.campaign.storage.keys import sheet_key
from vade.campaign.storage.models import stored_system
from vade.campaign.storage.world import World
from vade.campaign.time import routines
from vade.campaign.time.advance_log import OnClock, Stories
from vade.core.errors import IllegalMove
from vade.core.features import HasRoutines, has_routine
from vade.core.moves import Advance
from vade.core.phrases import Mention, Phrase, listing
from vade.core.rulesets import Ruleset
from vade.core.scene import Character, Scene
from vade.core.table import Table
from vade.core.time.calendar import Calendar, destination
from vade.core.time.dues import Timed, run
from vade.core.views.log import Effect, Lines
from vade.core.views.visibility import GM_ONLY
from vade.inputs.drafts import system_of

NEXT = "Next, "  # starts a notice of what is yet to come
MOST_NEXT = 3
MOST_NEXT_NAMES = 100


def _everyone(world: World, scene: Scene | None) -> Iterator[OnClock]:
    """The scene's cast in its own order, then all who are not retired. The dead are left out."""
    on_stage: dict[tuple[str, str | None], Character] = {}
    everyone = list(members(world))
    latest = {(each.system.name, each.character.name): each.scene for each in everyone}
    if scene:
        ruleset = Ruleset.of(scene)
        dues = partial(system_of(scene).next_dues, ruleset)
        sheets = Sheets(world, scene.system)
        for who in (who for who in scene.cast() if not sheets.is_dead(who.name)):
            on_stage[scene.system, who.name] = who
            last = latest.get((scene.system, who.name), NO_SCENE)
            told_in = _told_in(world, scene.system, who, last)
            yield OnClock(scene.system, Timed(who, dues), ruleset, told_in)
    for member in everyone:
        who, game = member.character, member.system
        here = on_stage.get((game.name, who.name))
        is_gone = member.retired or member.person.dead
        if not (is_gone or (here and are_alike(type(here), type(who)))):
            timed = Timed(who, partial(game.next_dues, member.ruleset), offstage=True)
            told_in = _told_in(world, game.name, who, member.scene)
            yield OnClock(game.name, timed, member.ruleset, told_in)


def _told_in(world: World, game: str, who: Character, latest: int) -> tuple[int, ...]:
    """Their latest scene and, if that is hidden, the latest that their player can read."""
    if latest == NO_SCENE or not (doc := Sheets(world, game).doc(who.name)):
        return ()
    key = sheet_key(game, doc["name"])
    if not who.in_list and key not in scenes.cast_keys(world, latest):
        return ()  # another has their place there
    if scenes.is_hidden(world, latest):
        in_view = (n for n in scenes.scenes_of(world, key) if not scenes.is_hidden(world, n))
        if (last := max(in_view, default=None)) is not None:
            return latest, last
    return (latest,)


def advance(
    world: World, number: int, scene: Scene | None, calendar: Calendar, move: Advance, table: Table
) -> tuple[Scene | None, dict[int, Lines]]:
    """The scene afterwards, and the story of what happened, for that scene and for each other."""
    until = destination(calendar, move.to, move.by)
    everyone = list(_everyone(world, scene))
    followed = routines.find(world, number, scene, calendar, _with_games(everyone))
    watcher = Stories(number, everyone, followed, calendar, table)
    on_clock, followers = [each.timed for each in everyone], [each.follower for each in followed]
    after, now = run(on_clock, calendar, until, table, watcher, followers)
    calendar, cast, moved_on = calendar.but(now=now), [], []
    scenes.put_calendar(world, calendar, now_given=True)
    sheets = {game: Sheets(world, game) for game in {each.game for each in everyone}}
    for (game, timed, _, _), who in zip(everyone, after, strict=True):
        moved_on.append(timed._replace(character=who))
        if not timed.offstage:
            cast.append(who)
        elif who is not timed.character:
            sheets[game].keep(who)
    stories = watcher.told(now, until)
    stories[number] += _what_comes_next(moved_on, calendar)
    if scene:
        living, is_dead = iter(cast), Sheets(world, scene.system).is_dead
        cast = [who if is_dead(who.name) else next(living) for who in scene.cast()]
        scene = scene.recast(cast).but(calendar=calendar)
    return scene, stories


def _with_games(everyone: list[OnClock]) -> routines.Everyone:
    return [(each.game, each.timed.character) for each in everyone]


def _what_comes_next(cast: list[Timed], calendar: Calendar) -> Lines:
    """Those on stage are always told theirs, so that no hidden character crowds them out."""
    coming, lines = _upcoming(cast, calendar), []
    on_stage = [each for each in coming if GM_ONLY not in each.about][:MOST_NEXT]
    for next_ in coming:
        if next_ in on_stage or next_ in coming[:MOST_NEXT]:
            when = calendar.place.say(next_.when)
            names = listing(next_.names, most=MOST_NEXT_NAMES)
            text = Phrase(NEXT + "{}: {} ({}).", when, next_.what, names)
            lines.append(Effect(next_.rule, text, next_.about, kind="notice").line())
    return lines


def warnings(world: World, number: int, calendar: Calendar, move: Advance) -> list[Phrase]:
    """Whom this advance may ruin for want of a routine or a herd. It changes nothing."""
    until = destination(calendar, move.to, move.by)
    scene = scenes.load(world, number) if number != NO_SCENE else None
    everyone = list(_everyone(world, scene))
    followed = routines.find(world, number, scene, calendar, _with_games(everyone))
    found = [each.follower.routine.warning(until) for each in followed]
    for each in everyone:
        if isinstance(system := stored_system(each.game), HasRoutines):
            found.append(system.neglect(each.timed.character, each.ruleset, calendar, until))
    return [warning for warning in found if warning]


def refuse_if_held_up(world: World, waiting: Sequence[Entry]) -> None:
    """The clock stands still for a move that waits for a die, if time matters to that move."""
    for entry in waiting:
        if scenes.why_closed(world, entry.scene):  # nobody could roll it
            continue
        if entry.verb == Advance.verb() or has_dues(scenes.load(world, entry.scene)):
            raise IllegalMove(
                f"The clock cannot move while {entry.verb} waits for a die in scene {entry.scene}. "
                "Roll it there, or cancel it."
            )


def has_dues(scene: Scene) -> bool:
    """Whether time will do anything to someone in the scene."""
    system, place, now = system_of(scene), scene.calendar.place, scene.calendar.now
    if any(has_routine(system, who) for who in scene.cast()):
        return True
    return any(system.next_dues(Ruleset.of(scene), who, place, now) for who in scene.cast())


@dataclass(frozen=True)
class Upcoming:
    when: datetime
    rule: str
    what: str
    names: list[Mention]
    about: tuple[str, ...]


def upcoming(world: World, calendar: Calendar) -> list[Upcoming]:
    """What falls due next for each character, soonest first."""
    return _upcoming([each.timed for each in _everyone(world, None)], calendar)


def _upcoming(cast: list[Timed], calendar: Calendar) -> list[Upcoming]:
    found: dict[tuple[datetime, str, str, str, bool], list[Mention]] = {}
    for who, dues, offstage in cast:
        for due in dues(who, calendar.place, calendar.now):
            alike = found.setdefault((due.when, due.rule, due.what, who.side, offstage), [])
            alike.append(who.mention)
    return [
        Upcoming(when, rule, what, names, (GM_ONLY,) if offstage else tuple(x.part for x in names))
        for (when, rule, what, _, offstage), names in sorted(found.items())
    ]
