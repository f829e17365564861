"""Checking a campaign: an audit of its rulings, and a report on its dice. Neither changes it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from vade.campaign import referee
from vade.campaign.campaign import Campaign
from vade.campaign.entries import Diff, Entry
from vade.campaign.world import World
from vade.core.dice import Dice, Die, ways
from vade.core.errors import VadeError
from vade.core.text import listed, quoted


@dataclass(frozen=True)
class Finding:
    entry: int
    scene: int
    move: str
    difference: str


def audit(campaign: Campaign) -> tuple[int, list[Finding]]:
    """Replay every start and move with its own dice: how many, and those that now go otherwise."""
    with campaign.reading() as now:
        campaign.store.check()
        past, findings, replayed = World(), [], 0
        for entry in campaign.store.entries():
            if entry.standing:
                replayed += 1
                if difference := _replay(past, entry):
                    findings.append(Finding(entry.id, entry.scene, entry.verb, difference))
            past.apply(entry.changes)
        kept, told = now.documents(), past.documents()
        if astray := sorted(
            key for key in kept.keys() | told.keys() if kept.get(key) != told.get(key)
        ):
            findings.append(
                Finding(0, 0, "", f"The journal does not lead to the stored {listed(astray)}.")
            )
        return replayed, findings


def _replay(past: World, entry: Entry) -> str:
    world, dice = World(past), Dice(replay=entry.rolls)
    try:
        referee.perform(world, entry, dice, [])
    except VadeError as error:
        return f"It would now be refused: {error}"
    if len(dice.rolled) != len(entry.rolls):
        return f"It would now roll {len(dice.rolled)} times, not {len(entry.rolls)}."
    then, now = _results(entry.changes), _results(world.diff())
    unlike = [path for path in sorted(then.keys() | now.keys()) if then.get(path) != now.get(path)]
    said = (
        f"{path} would be {quoted(now.get(path, 'unchanged'))}, "
        f"not {quoted(then.get(path, 'unchanged'))}"
        for path in unlike
    )
    return listed(list(said), most=4)


def _results(diff: Diff) -> dict[str, Any]:
    found: dict[str, Any] = {}
    pending: list[tuple[str, Any]] = [(key, after) for key, (_, after) in diff.items()]
    for path, value in pending:  # grows as it goes
        if isinstance(value, dict):
            pending += [(f"{path}.{key}", inner) for key, inner in value.items()]
        else:
            found[path] = value
    return found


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
    with campaign.reading():
        for entry in campaign.store.entries():
            for rolled in entry.rolls if entry.standing else ():
                as_faces = len(rolled.faces) == rolled.die.number
                seen[rolled.typed, Die(rolled.die.sides) if as_faces else rolled.die].update(
                    rolled.faces
                )
    return [
        Tally(
            str(die),
            typed,
            {face: counts[face] for face in ways(die)},
            {face: counts.total() * n / die.sides**die.number for face, n in ways(die).items()},
        )
        for (typed, die), counts in sorted(seen.items())
    ]
