"""Undo and redo, and what blocks them (T4)."""

from vade.campaign import records
from vade.campaign.journal import NO_SCENE, Diff, Entry
from vade.campaign.records import CHARACTERS, CLOCK
from vade.campaign.store import Store
from vade.campaign.world import World
from vade.core.errors import IllegalMove
from vade.core.text import listed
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
                names = sorted(str((world.document(key) or {}).get("name", key)) for key in shared)
                raise _blocked(verb, other, f"used {listed(names)}")
            if moves_clock(entry.changes):
                raise _blocked(verb, other, "been played by that clock")
    if key := world.misfit(diff):
        name = (world.document(key) or {}).get("name", f"the {key.partition('/')[0]}")
        raise IllegalMove(
            f"Cannot {verb}: another scene has since changed {name} (T4).", about=(GM_ONLY,)
        )


def _blocked(verb: str, other: Entry, deed: str) -> IllegalMove:
    who = "the GM, outside any scene," if other.scene == NO_SCENE else f"scene {other.scene}"
    cure = "Discard that scene" if other.kind == "start" else f"Undo its {other.verb}"
    return IllegalMove(
        f"Cannot {verb}: {who} has since {deed} (T4). {cure} first.",
        about=(GM_ONLY,),
        otherwise=f"Cannot {verb}: another scene has used these characters or the clock (T4).",
    )
