"""Undo and redo, and what blocks them (T4)."""

from vade.campaign.people.persons import People, Person
from vade.campaign.scenes import scenes
from vade.campaign.storage import differences
from vade.campaign.storage.journal import NO_SCENE, Diff, Doc, Entry
from vade.campaign.storage.keys import (
    CLOCK,
    HIDDEN,
    HOLDS,
    OF_SCENE,
    PEOPLE,
    PORTRAITS,
    SEATS,
    SHEETS,
    STARTS,
    game_of_sheet,
    scene_key,
    sheet_key,
)
from vade.campaign.storage.store import Store
from vade.campaign.storage.world import World
from vade.core.errors import IllegalMove
from vade.core.text import fold, listed
from vade.core.views.visibility import GM_ONLY

_KINDS = {
    "clock": "the clock",
    "hold": "who possesses whom",
    "revealed": "what is revealed for good",
    "prepared": "the prepared scene",
    "ruleset": "the house numbers",
}


def moves_clock(changes: Diff) -> bool:
    _, after = changes.get(CLOCK, ({}, {}))
    return any(key in (after or {}) for key in ("now", "latitude", "longitude", "timezone"))


def _sheets(entry: Entry) -> set[str]:
    return {key for key in entry.changes if key.startswith(SHEETS)}


def _sheets_in_every_game(person: Person) -> set[str]:
    return {sheet_key(*each) for each in person.sheets.items()}


def _befallen(entry: Entry) -> set[str]:
    """The ids of those whose holds or death it changed. They need not be in its scene."""
    ids: set[str] = set()
    for key, (before, after) in entry.changes.items():
        is_death = key.startswith(PEOPLE) and "dead" in (before or {}) | (after or {})
        if is_death or key.startswith(HOLDS):
            ids.update(key.split("/")[1:])
    return ids


def _sheets_befallen(people: People, entry: Entry) -> set[str]:
    befallen = filter(None, map(people.by_id, _befallen(entry)))
    return {key for person in befallen for key in _sheets_in_every_game(person)}


def _is_play(entry: Entry) -> bool:
    """A rename, a portrait or a prepared scene is none: no rule depends on it."""
    if entry.scene != NO_SCENE:
        return bool(entry.changes)
    return bool(CLOCK in entry.changes or _sheets(entry) or _befallen(entry))


def refuse_if_blocked(store: Store, world: World, entry: Entry, diff: Diff, verb: str) -> None:
    """Raise if another scene has built on what `diff` would change."""
    if not diff:
        return
    if _is_play(entry):
        _refuse_if_played_since(store, world, entry, verb)
    if key := world.misfit(diff):
        message = f"Cannot {verb}: something else has since changed {_called(world, key)} (T4)."
        if key.startswith(PEOPLE):
            message += " Undo that first: it may be a rename or an edit, outside any scene."
        raise IllegalMove(message, about=(GM_ONLY,))


def _refuse_if_played_since(store: Store, world: World, entry: Entry, verb: str) -> None:
    people, ours = People.of(world), _sheets(entry) | scenes.cast_keys(world, entry.scene)
    of_same_people = (keys for keys in map(_sheets_in_every_game, people) if keys & ours)
    in_any_game = ours.union(_sheets_befallen(people, entry), *of_same_people)
    for scene in range(store.newest_scene() + 1):
        later = store.entries(scene, "live", after=entry.id) if scene != entry.scene else ()
        cast = None
        for other in filter(_is_play, later):
            cast = scenes.cast_keys(world, scene) if cast is None else cast
            if moves_clock(other.changes):
                raise _blocked(store, verb, other, "moved the clock")
            used = cast | _sheets(other)
            if other.earlier_rules:  # under those, nothing passed from one game to another
                shared = ours & used
            else:
                shared = in_any_game & (used | _sheets_befallen(people, other))
            if shared:
                names = sorted({_called(world, key) for key in shared})
                raise _blocked(store, verb, other, f"used {listed(names)}")
            if moves_clock(entry.changes):
                raise _blocked(store, verb, other, "been played by that clock")


def _called(world: World, key: str) -> str:
    if (doc := world.document(key)) and key.startswith(SHEETS):
        return People.of(world).filed_as(game_of_sheet(key), doc["name"]).name
    if doc and key.startswith(PEOPLE):
        return str(doc["name"])
    return _KINDS.get(key.partition("/")[0], "the same things")


def refuse_namesakes(world: World, diff: Diff, verb: str) -> None:
    """Call this after the undo or redo, which may bring back a name that another has taken."""
    changed = (after for key, (_, after) in diff.items() if key.startswith(PEOPLE))
    named = [fold(after["name"]) for after in changed if after and "name" in after]
    seen: set[str] = set()
    for person in People.of(world) if named else ():
        if fold(person.name) in seen and fold(person.name) in named:
            message = f"Cannot {verb}: two people would be called {person.name} (T6)."
            raise IllegalMove(message, about=(GM_ONLY,))
        seen.add(fold(person.name))


def refuse_orphans(world: World, diff: Diff, verb: str) -> None:
    """Call this after the undo or redo, which must leave no portrait or edit without its person."""
    for owner, kind, deed in ((PEOPLE, PORTRAITS, "portrait"), (SHEETS, STARTS, "edit")):
        for whose in {key.partition("/")[2] for key in diff if key.startswith((owner, kind))}:
            if world.document(kind + whose) and not world.document(owner + whose):
                why = (
                    "that character is no longer in the campaign (T4)."
                    if verb == "redo"
                    else "the GM, outside any scene, has since changed a character whom this "
                    f"brought in (T4). Undo its {deed} first."
                )
                raise IllegalMove(f"Cannot {verb}: {why}", about=(GM_ONLY,))


def past_asides(world: World, entry: Entry, diff: Diff) -> Diff:
    """Adjust an undo's or a redo's difference to the seats and dice that were switched since."""
    gone = [key for key, (_, after) in diff.items() if key.startswith(PEOPLE) and after is None]
    going = [SEATS + key.removeprefix(PEOPLE) for key in gone]
    if entry.kind == "start":  # the scene goes, however it stands, but a hidden one leaves no gap
        going += [scene_key(entry.scene, kind) for kind in OF_SCENE if kind != HIDDEN]
        diff = {key: each for key, each in diff.items() if key != scene_key(entry.scene, HIDDEN)}
    diff = diff | {key: (doc, None) for key in going if (doc := world.document(key))}
    key = scene_key(entry.scene)
    before, after = diff.get(key, (None, None))
    if before is None or after is None:
        return diff
    return diff | {key: _past_controls(world.document(key) or {}, dict(before), dict(after))}


def _past_controls(scene: Doc, before: Doc, after: Doc) -> tuple[Doc, Doc]:
    """A switch stays as a control has put it. A list gains and loses what the difference says."""

    def also(old: Doc, new: Doc) -> None:
        removed, added = differences.difference({"table": old}, {"table": new})
        before.update(removed)
        after.update(added)

    for field in [each for each in before if each.startswith("/table/") and each in after]:
        old, new, key = before[field], after[field], field.split("/")[2]
        held = scene["table"].get(key)
        is_list = isinstance(held, list) and isinstance(old, list) and isinstance(new, list)
        repeats = is_list and any(each in held and each not in old for each in new)
        if differences.fits(scene, {field: old}, {field: new}) and not repeats:
            continue
        del before[field], after[field]
        if is_list:
            kept = [each for each in held if each not in old or each in new]
            also({key: held}, {key: kept + [x for x in new if x not in kept and x not in old]})
    return before, after


def _blocked(store: Store, verb: str, other: Entry, deed: str) -> IllegalMove:
    who = "the GM, outside any scene," if other.scene == NO_SCENE else f"scene {other.scene}"
    cure = f"Undo its {other.verb} first"
    if other.kind == "start":  # only a scene with no moves can be discarded
        has_moves = next(store.entries(other.scene, "live", after=other.id), None)
        cure = f"First go to {who}{', undo all its moves,' if has_moves else ''} and discard it"
    return IllegalMove(
        f"Cannot {verb}: {who} has since {deed} (T4). {cure}.",
        about=(GM_ONLY,),
        otherwise=f"Cannot {verb}: another scene has used these characters or the clock.",
    )
