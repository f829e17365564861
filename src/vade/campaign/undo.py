"""Undo and redo, and what blocks them (T4)."""

from vade.campaign import differences, records
from vade.campaign.journal import NO_SCENE, Diff, Entry
from vade.campaign.keys import CHARACTERS, CLOCK, NAMES, OF_SCENE, scene_key
from vade.campaign.roster import Roster
from vade.campaign.store import Store
from vade.campaign.world import World
from vade.core.errors import IllegalMove
from vade.core.text import fold, listed
from vade.core.views.visibility import GM_ONLY


def moves_clock(changes: Diff) -> bool:
    _, after = changes.get(CLOCK, ({}, {}))
    return any(key in (after or {}) for key in ("now", "latitude", "longitude", "timezone"))


def _characters(entry: Entry) -> set[str]:
    return {key for key in entry.changes if key.startswith(CHARACTERS)}


def refuse_if_blocked(store: Store, world: World, entry: Entry, diff: Diff, verb: str) -> None:
    """Raise if another scene has built on what `diff` would change."""
    if not diff:
        return
    ours = _characters(entry) | records.cast_keys(world, entry.scene)
    casts: dict[int, set[str]] = {}
    for scene in range(store.newest_scene() + 1):
        later = store.entries(scene, "live", after=entry.id) if scene != entry.scene else ()
        for other in (other for other in later if other.changes):
            if scene not in casts:
                casts[scene] = records.cast_keys(world, scene)
            shared = ours & (casts[scene] | _characters(other))
            if moves_clock(other.changes):
                raise _blocked(verb, other, "moved the clock")
            if shared:
                names = sorted(_called(world, key) for key in shared)
                raise _blocked(verb, other, f"used {listed(names)}")
            if moves_clock(entry.changes):
                raise _blocked(verb, other, "been played by that clock")
    if key := world.misfit(diff):
        name = _called(world, key)
        raise IllegalMove(
            f"Cannot {verb}: another scene has since changed {name} (T4).", about=(GM_ONLY,)
        )


def _called(world: World, key: str) -> str:
    doc = world.document(key)
    if doc and key.startswith(CHARACTERS):
        return Roster(world, key.split("/")[1]).called(doc)
    return f"the {key.partition('/')[0]}"


def refuse_namesakes(world: World, diff: Diff, verb: str) -> None:
    """Once the difference is made: it may have brought back a name that another has since taken."""
    for game in {key.split("/")[1] for key in diff if key.startswith((NAMES, CHARACTERS))}:
        roster = Roster(world, game)
        if not (roster.names.as_called or any(key.startswith(NAMES) for key in diff)):
            continue
        seen: set[str] = set()
        for name in map(roster.called, roster.docs()):
            if fold(name) in seen:
                message = f"Cannot {verb}: two characters would be called {name} (T6)."
                raise IllegalMove(message, about=(GM_ONLY,))
            seen.add(fold(name))


def past_asides(world: World, entry: Entry, diff: Diff) -> Diff:
    """The difference, given that asides may since have changed the scene's seats or dice (T4)."""
    if entry.kind == "start":  # the scene goes, however it stands
        keys = [scene_key(entry.scene, kind) for kind in OF_SCENE]
        return diff | {key: (doc, None) for key in keys if (doc := world.document(key))}
    key = scene_key(entry.scene)
    before, after = diff.get(key, (None, None))
    if before is None or after is None:
        return diff
    overtaken = {
        field
        for field in before
        if field.startswith("/table/")
        and not differences.fits(
            world.document(key) or {}, {field: before[field]}, {field: after.get(field)}
        )
    }
    before, after = (
        {k: v for k, v in half.items() if k not in overtaken} for half in (before, after)
    )
    return diff | {key: (before, after)}


def _blocked(verb: str, other: Entry, deed: str) -> IllegalMove:
    who = "the GM, outside any scene," if other.scene == NO_SCENE else f"scene {other.scene}"
    cure = "Discard that scene" if other.kind == "start" else f"Undo its {other.verb}"
    return IllegalMove(
        f"Cannot {verb}: {who} has since {deed} (T4). {cure} first.",
        about=(GM_ONLY,),
        otherwise=f"Cannot {verb}: another scene has used these characters or the clock (T4).",
    )
