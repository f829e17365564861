"""The move set, and the controls that change who is seated and how dice are rolled (T1, T4)."""

from collections.abc import Iterator
from typing import Any

from vade.campaign.people import casting, field_kinds, seating
from vade.campaign.people.wording import change_in_words
from vade.campaign.scenes import scenes
from vade.campaign.secrets import revealing
from vade.campaign.secrets.secrecy import Secrets
from vade.campaign.storage.world import World
from vade.campaign.time import routines
from vade.core.parts import covers
from vade.core.phrases import Phrase
from vade.core.rulesets import groups
from vade.core.scene import Character, Scene, cast_by_path, sides
from vade.core.schema.changes import Changes, FieldPath
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import Model, Spec, specs
from vade.core.schema.paths import full_path
from vade.core.table import Table
from vade.core.text import fold
from vade.core.views.log import Effect
from vade.core.views.visibility import GM_ONLY
from vade.inputs import drafts
from vade.inputs.drafts import system_of


def changed_scene(world: World, scene: Scene, changes: Changes, table: Table) -> Scene:
    """The scene with these changes, and all that its game makes follow from them."""
    values = casting.changed(world, system_of(scene), scene.model_dump(), changes)
    values = casting.with_namings(world, scene, values)
    return drafts.remake(scene, routines.after_set(world, system_of(scene), scene, values), table)


def paths_given(scene: Scene, changes: Changes) -> set[str]:
    return {".".join(map(fold, full_path(type(scene), each.path).steps)) for each in changes}


def set_fields(world: World, scene: Scene, changes: Changes, table: Table) -> Scene:
    """What it does to a record is told with every other such change, and not here."""
    after = changed_scene(world, scene, changes, table)
    table.events[:0] = [
        *_of_newcomers(scene, after),
        *_of_cast(scene, after),
        *_of_scene(scene, after, paths_given(scene, changes)),
    ]
    if after.calendar != scene.calendar:
        scenes.put_calendar(world, after.calendar, place_given=True)
    return after


def switch(scene: Scene, changes: Changes, table: Table) -> Scene:
    """Like `set_fields` for the scene's `table`, but the game is not asked to look again."""
    after = drafts.reseated(scene, changes)
    table.events += _of_scene(scene, after, paths_given(scene, changes))
    return after


def hand_over(
    world: World, number: int, scene: Scene, part: str, to_players: bool, table: Table
) -> Scene:
    after = seating.hand_over(world, scene, part, to_players)
    was_known, known = (Secrets.of(world, number, each).topics() for each in (scene, after))
    if after.table.players != scene.table.players:
        who = next((who for who in scene.cast() if who.part == part), f"the {part}")
        news = "A player now runs {}."
        if not to_players:
            how = "but a reveal keeps them open to players" if covers(known, part) else "in secret"
            news = f"The GM runs {{}} again, {how}."
        table.tell("T9", Phrase(news, who), about=(GM_ONLY,))
    revealing.tell_if_odds_opened(was_known, known, table)
    return after


def _of_newcomers(before: Scene, after: Scene) -> Iterator[Effect]:
    was, names = cast_by_path(before), {who.name for who in after.cast()}
    stood = {who.name for who in before.cast()}
    resized = {
        x for x in sides(type(after)) if len(before.characters(x)) != len(after.characters(x))
    }
    for path, who in cast_by_path(after).items():
        if who.side in resized:  # its rows only move
            if who.name not in stood:
                yield Effect("T1", Phrase("{} joins the scene.", who), (GM_ONLY,))
        elif (old := was[path]).name != who.name:
            if old.name:
                yield Effect("T6", Phrase("{} takes the place of {}.", who, old))
            else:
                yield Effect("T1", Phrase("{} is {}.", old, who), (GM_ONLY,))
    for who in before.cast():
        if who.side in resized and who.name not in names:
            yield Effect("T1", Phrase("{} leaves the scene.", who.called), (GM_ONLY,))


def _of_cast(before: Scene, after: Scene) -> Iterator[Effect]:
    """Those who stay: a person's situation, and all of a one-off, who has no record."""
    stood = {who.name or who.side: who for who in before.cast()}
    for who in after.cast():
        if (old := stood.get(who.name or who.side, who)) == who:
            continue
        role, was, now = type(who), _situation(old), _situation(who)
        for key in (key for key in was if key in now and not specs(role)[key].told):
            spec = specs(role)[key]
            about = GM_ONLY if spec.personal or spec.names else who.part
            for text in change_in_words(spec, was[key], now[key], after.calendar.place, whose=who):
                yield Effect("T1", text, (about,))


def _situation(who: Character) -> dict[str, Any]:
    role, values = type(who), who.model_dump(mode="json")
    known = specs(role)
    if not who.name:
        return {key: x for key, x in values.items() if not (known[key].hidden or known[key].holds)}
    values = {key: values[key] for key in field_kinds.situation_defaults(role)}
    for key, spec in known.items():
        if spec.on_sheet:
            values[key] = [each for each in values[key] if each not in spec.on_sheet]
    return values


def _of_scene(before: Scene, after: Scene, given: set[str]) -> Iterator[Effect]:
    """The fields that are no character's, as far as the GM gave them."""
    model, cast = type(after), set(sides(type(after)))
    old, new = (each.model_dump(mode="json", exclude=cast) for each in (before, after))
    heads = {path.partition(".")[0] for path in given}
    named = {who.name: who for who in after.cast()}
    for steps, heading, spec, was, now in _differences(model, old, new):
        path = FieldPath(steps)
        is_meant = any(f"{path}.".startswith(f"{x}.") or x.startswith(f"{path}.") for x in given)
        if spec.told or not (
            is_meant or (path.head in heads and (path.head == "calendar" or len(steps) > 2))
        ):
            continue
        about = () if path.head in groups(model) else (GM_ONLY,)  # all may read the rules (T17)
        under = named.get(heading, heading)
        for text in change_in_words(spec, was, now, after.calendar.place, under=under):
            yield Effect("T1", text, about)


def _differences(
    model: type[Model], old: Raw, new: Raw, at: tuple[str, ...] = (), heading: str = ""
) -> Iterator[tuple[tuple[str, ...], str, Spec, Any, Any]]:
    """Each field's steps, the nearest heading that its label needs, its Spec, and both values."""
    for key in (key for key in new if old[key] != new[key] and not specs(model)[key].hidden):
        spec, was, now = specs(model)[key], old[key], new[key]
        if spec.kind == "section" and was and now:
            label = "" if key in ("state", "table") else spec.label
            yield from _differences(spec.model, was, now, (*at, key), label)
        elif spec.kind == "sections" and len(was) == len(now):
            for number, rows in enumerate(zip(was, now, strict=True), 1):
                name = rows[1].get("name")
                steps = (*at, key, name or str(number))
                yield from _differences(spec.model, *rows, steps, name or f"{spec.label} {number}")
        else:
            yield (*at, key), heading, spec, was, now
