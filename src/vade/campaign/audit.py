"""Checking a campaign: an audit of its rulings, and a report on its dice. Neither changes it."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from vade.campaign.campaign import Campaign
from vade.campaign.play import mending, referee
from vade.campaign.scenes import scenes
from vade.campaign.storage.journal import NO_SCENE, Doc, Entry
from vade.campaign.storage.keys import CLOCK, SHEETS, SITUATIONS, scene_key
from vade.campaign.storage.models import stored_system
from vade.campaign.storage.store import Store
from vade.campaign.storage.world import World
from vade.core.dice.rolls import Dice, Die, Rolled, ways
from vade.core.errors import VadeError
from vade.core.text import listed, quoted

LARGEST_TOTAL = 10_000  # sides times number squared: what it costs to expect a typed total


@dataclass(frozen=True)
class Finding:
    entry: int
    scene: int
    move: str
    difference: str


class Audit(NamedTuple):
    """How many entries were replayed, and those that now go otherwise.

    Those that were made under earlier rules of the table are only counted, as `changed`.
    """

    replayed: int
    findings: list[Finding]
    changed: int


def audit(campaign: Campaign) -> Audit:
    """Replay every start and move with its own dice."""
    with campaign.store.checked_copy() as copy, copy.transaction(write=False):
        past, today, replayed, changed = World(), World(copy), 0, 0
        closed = {number: scenes.why_closed(today, number) for number in scenes.numbers(today)}
        findings = [
            Finding(0, number, "", f"It was not replayed. {why}")
            for number, why in closed.items()
            if why
        ]
        for entry in copy.entries():
            if past.misfit(entry.changes):
                broken = "It does not follow from the entries before it, so the audit stops here."
                findings.append(Finding(entry.id, entry.scene, entry.verb, broken))
                return Audit(replayed, findings, changed)
            if entry.kind in ("start", "move", "aside") and not closed.get(entry.scene):
                replayed += 1
                difference = _replay(copy, past, entry)
                if difference and entry.earlier_rules and not _is_games_own(copy, past, entry):
                    changed += 1
                elif difference:
                    findings.append(Finding(entry.id, entry.scene, entry.verb, difference))
            past.apply(entry.changes)
        kept, told = copy.documents(), past.documents()
        if astray := sorted(x for x in kept.keys() | told.keys() if kept.get(x) != told.get(x)):
            broken = f"The journal does not lead to the stored {listed(astray)}."
            findings.append(Finding(0, 0, "", broken))
        return Audit(replayed, findings, changed)


def _is_games_own(store: Store, past: World, entry: Entry) -> bool:
    if entry.kind != "move" or entry.scene == NO_SCENE:
        return False
    *_, move = entry, *mending.beneath(store, entry)
    system = stored_system(scenes.scene_doc(past, entry.scene)["system"])
    return any(each.verb() == move.verb for each in system.moves)


def _replay(store: Store, past: World, entry: Entry) -> str:
    world, dice = World(past), Dice(replay=entry.rolls)
    try:
        referee.perform(world, mending.rewind(store, world, entry), dice, [])
    except VadeError as error:
        return f"It would now be refused: {error}"
    if len(dice.rolled) != len(entry.rolls):
        return f"It would now roll {len(dice.rolled)} times, not {len(entry.rolls)}."
    recorded = World(past)
    recorded.apply(entry.changes)
    said: list[str] = []
    for key in sorted(world.diff().keys() | entry.changes.keys()):
        then = recorded.document(key)
        if entry.earlier_rules:  # only the game's own figures were settled as they are now
            own = (scene_key(entry.scene), scene_key(entry.scene, SITUATIONS))
            if not (key in own or key.startswith((SHEETS, CLOCK))):
                continue
            then = then and {field: value for field, value in then.items() if field != "table"}
        said += _differences(key, _unnumbered(then), _unnumbered(world.document(key)))
    return listed(said, most=4)


def _unnumbered(doc: Doc | None) -> object:
    """Earlier sheets did not say which scene's one-off they meant."""
    return json.loads(re.sub(r' of scene \d+"', '"', json.dumps(doc)))


def _differences(path: str, then: object, now: object) -> Iterator[str]:
    """A field that only `now` has is no difference: a later release has added it."""
    if then == now:
        return
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from _differences(f"{path}.{key}", value, now.get(key))
    else:
        yield f"{path} would be {quoted(now)}, not {quoted(then)}"


@dataclass(frozen=True)
class Tally:
    """How often each number came up. Dice typed as one total can only be counted as totals."""

    die: str
    typed: bool
    seen: dict[int, int]
    expected: dict[int, float]


def dice_report(campaign: Campaign) -> list[Tally]:
    """Every roll of every move, undone ones too, with typed dice apart."""
    seen: defaultdict[tuple[bool, Die], Counter[int]] = defaultdict(Counter)
    with campaign.snapshot() as copy, copy.reading():
        for entry in copy.store.entries():
            if not entry.standing:  # a waiting move's dice are in the move that it becomes
                continue
            kept = Counter[Rolled]()
            for mended in mending.beneath(copy.store, entry):
                kept |= Counter(mended.rolls if mended.standing else ())
            for rolled in (Counter(entry.rolls) - kept).elements():
                as_faces = len(rolled.faces) == rolled.die.number
                die = Die(rolled.die.sides) if as_faces else rolled.die
                if as_faces or (not die.keep and die.sides * die.number**2 <= LARGEST_TOTAL):
                    seen[rolled.typed, die].update(rolled.faces)
    return [
        Tally(
            str(die),
            typed,
            {face: counts[face] for face in ways(die)},
            {face: counts.total() * n / die.sides**die.number for face, n in ways(die).items()},
        )
        for (typed, die), counts in sorted(seen.items())
    ]
