"""The move set, and the controls that change who is seated and how dice are rolled (T1, T4)."""

from vade.campaign import (
    characters,
    records,
    seating,
    secrecy,
)
from vade.campaign.world import World
from vade.core.parts import covers
from vade.core.phrases import FieldName, Phrase
from vade.core.scene import Scene, places, sides
from vade.core.schema.changes import Change, Changes, FieldPath, How
from vade.core.schema.paths import label_at, spec_at
from vade.core.table import Table
from vade.core.text import clean, fold, listed, quoted
from vade.core.views.visibility import GM_ONLY
from vade.inputs import drafts
from vade.inputs.drafts import system_of


def set_fields(world: World, scene: Scene, changes: Changes, table: Table) -> Scene:
    values = characters.changed(world, system_of(scene), scene.model_dump(), changes)
    values = seating.after_recasting(world, scene, values, changes, follows_on=False)
    for change in changes:
        _tell_change(scene, change, table)
    after = drafts.remake(scene, values, table)
    _tell_newcomers(scene, after, table)
    _tell_if_odds_opened(world, scene, after, table)
    if after.calendar != scene.calendar:
        records.put_calendar(world, after.calendar, place_given=True)
    return after


def switch(scene: Scene, changes: Changes, table: Table) -> Scene:
    """Like `set_fields` for the scene's `table`, but the game is not asked to look again."""
    after = drafts.reseated(scene, changes)
    for change in changes:
        _tell_change(scene, change, table)
    return after


def hand_over(world: World, scene: Scene, part: str, to_players: bool, table: Table) -> Scene:
    after = seating.hand_over(world, scene, part, to_players)
    if after.table.players != scene.table.players:
        who = next((who for who in scene.cast() if who.part == part), f"the {part}")
        news = "A player now runs {}."
        if not to_players:
            is_open = covers(secrecy.known_topics(world, after), part)
            how = "but a reveal keeps them open to players" if is_open else "in secret"
            news = f"The GM runs {{}} again, {how}."
        table.tell("T9", Phrase(news, who), about=(GM_ONLY,))
    _tell_if_odds_opened(world, scene, after, table)
    return after


def _tell_change(scene: Scene, change: Change, table: Table) -> None:
    path, spec = spec_at(type(scene), change.path)
    is_theirs = path.head in sides(type(scene)) and not (spec.key == "name" or spec.shared)
    is_whole = spec.kind in ("section", "sections")  # it may hold any of those
    topic = _part_at(scene, path) if is_theirs and not is_whole else GM_ONLY
    field = FieldName(str(path), label_at(type(scene), path))
    table.tell("T1", _told(change, field), about=(topic,))


def _part_at(scene: Scene, path: FieldPath) -> str:
    """The part whose field this is."""
    side, row = path.head, fold(".".join(path.steps[1:-1]))
    for number, who in enumerate(scene.characters(side), 1):
        if who.in_list and row in (fold(who.called), str(number)):
            return who.part
    return side


def _tell_newcomers(before: Scene, after: Scene, table: Table) -> None:
    was = places(before)
    for path, who in places(after).items():
        if path in sides(type(after)) and (old := was[path]).name and old.name != who.name:
            table.tell("T6", Phrase("{} takes the place of {}.", who, old))


def _told(change: Change, field: FieldName) -> Phrase:
    value = change.value
    if isinstance(value, list | tuple):
        value = listed(
            [str(item.get("name", "…") if isinstance(item, dict) else item) for item in value]
        )
    verb = {How.SET: "is now", How.ADD: "gains", How.REMOVE: "loses"}[change.how]
    if isinstance(value, dict) and change.how is How.ADD and len(value) == 1:
        ((name, number),) = value.items()
        return Phrase("{}: {} is now {}.", field, clean(quoted(name)), clean(str(number)))
    return Phrase("{} {} {}.", field, verb, clean(quoted("none" if value in (None, "") else value)))


def _tell_if_odds_opened(world: World, before: Scene, after: Scene, table: Table) -> None:
    was, now = (secrecy.known_topics(world, scene) for scene in (before, after))
    secrecy.tell_if_odds_opened(was, now, table)
