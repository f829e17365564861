"""The changes and the foes that would make a fair fight, as shapes."""

from collections.abc import Iterator, Sequence

from vade.app.reports.odds_report import best_play_warning
from vade.app.reports.plan_report import caveats
from vade.core.features import Goal
from vade.core.scene import Scene
from vade.core.schema.changes import Changes
from vade.core.system import System
from vade.core.text import percent
from vade.core.views.shapes import REFUSED, Fact, Grid, Remark, Shape
from vade.inputs.drafts import WhatIf
from vade.solver.foes import Foe, against, nearest
from vade.solver.goals import goal_named
from vade.solver.offers import NEAR, Offer, Offers


def offer_words(system: System[Scene], found: Offers, offer: Offer) -> Fact:
    name, chance = goal_named(system, found.outcome).label, percent(offer.chance, certain=False)
    return Fact(f"{offer.label} from {offer.was:g} to {offer.value}", f"{name} {chance}")


def offers_heading(system: System[Scene], found: Offers) -> Iterator[Shape]:
    """Where the chance stands, and what to make of the offers that follow."""
    name, aim = goal_named(system, found.outcome).label, f"{100 * found.wanted:g}%"
    yield Fact(f"{name}, as it stands", percent(found.chance, certain=False))
    if abs(found.chance - found.wanted) <= NEAR:
        more = " These bring it nearer." if found.offers else ""
        yield Remark(f"It is near {aim} already.{more}")
    elif found.gets_there:
        yield Remark(f"Any one of these brings it near {aim}.")
    elif found.offers:
        text = f"No single change gets near {aim}. Make one of these, then tune again."
        yield Remark(text, warning=True)
    else:
        yield Remark(f"No change of a main figure brings it nearer to {aim}.")
    if found.cut_short:
        yield Remark("Time ran out with figures left to try. The vade command tries them all.")


def offers_shapes(what: WhatIf, found: Offers) -> Iterator[Shape]:
    """With each change as `set` and `--set` take it."""
    yield from offers_heading(what.system, found)
    rows = []
    for offer in found.offers:
        words = offer_words(what.system, found, offer)
        rows.append([words.label, words.value, _typed(offer.changes)])
    if rows:
        yield Grid("One change", ["Change", "Gives", "To apply it, set"], rows)
    yield from caveats(what.scene())


def _typed(changes: Changes) -> str:
    values = (f'"{each.value}"' if " " in str(each.value) else each.value for each in changes)
    return " ".join(f"{each.path}={value}" for each, value in zip(changes, values, strict=True))


def foe_words(foe: Foe, goal: Goal) -> Fact:
    said = REFUSED if foe.chance is None else f"{goal.label} {percent(foe.chance, certain=False)}"
    return Fact(f"{foe.name} ({foe.rank})", said)


def foes_heading(what: WhatIf, found: Sequence[Foe], wanted: float) -> Iterator[Shape]:
    if foe := nearest(found, wanted):
        more = " Bring that foe in, then tune it." if abs((foe.chance or 0) - wanted) > NEAR else ""
        yield Remark(f"{foe.name} comes nearest to {100 * wanted:g}%.{more}")
        yield from best_play_warning(against(what, foe.changes))


def foes_caveats(found: Sequence[Foe]) -> Iterator[Shape]:
    for foe in found:
        if foe.refused:
            yield Remark(f"No odds against {foe.name}. {foe.refused}", warning=True)
    unable = any(len(foe.changes) > 1 for foe in found)
    usual = " A foe that cannot follow them has the usual one." if unable else ""
    yield Remark(f"Each takes the place of the scene's foe, under the scene's tactics.{usual}")


def foes_shapes(what: WhatIf, found: Sequence[Foe], goal: Goal, wanted: float) -> Iterator[Shape]:
    yield from foes_heading(what, found, wanted)
    said = [(foe_words(foe, goal), _typed(foe.changes)) for foe in found]
    rows = [[words.label, words.value, sets] for words, sets in said]
    yield Grid("From the bestiary", ["Foe", "Gives", "To bring it in, set"], rows)
    yield from foes_caveats(found)
