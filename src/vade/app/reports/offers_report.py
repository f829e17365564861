"""The changes and the foes that would make a fair fight, as shapes and proposals."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from vade.app.reports import plan_report
from vade.app.reports.field_words import FieldWords
from vade.app.reports.odds_report import NOTABLE, below_certainty, best_play_warning
from vade.core.features import Goal
from vade.core.phrases import uncited
from vade.core.schema.changes import Changes
from vade.core.text import counted, percent
from vade.core.views.shapes import Fact, Grid, Remark, Shape
from vade.inputs.drafts import WhatIf
from vade.solver.bestiary_odds import Foe, nearest
from vade.solver.goals import goal_named
from vade.solver.odds import joint_odds
from vade.solver.offers import NEAR, Offers
from vade.solver.tuning import Tuned


class Proposal(NamedTuple):
    """A change that the GM may apply, and the `chance` of the goal if they do."""

    label: str
    goal: Goal
    chance: float
    changes: Changes

    @property
    def gives(self) -> str:
        return self.goal.said(self.chance)

    @property
    def typed(self) -> str:
        """As `set` and `--set` take it."""
        return " ".join(
            f'{each.path}="{each.value}"' if " " in str(each.value) else f"{each.path}={each.value}"
            for each in self.changes
        )


def as_shapes(told: Iterable[Shape | Proposal]) -> Iterator[Shape]:
    """For a face with no button to apply a proposal: it says what to type."""
    for are_proposals, group in groupby(told, lambda each: isinstance(each, Proposal)):
        run = list(group)
        yield from (each for each in run if not isinstance(each, Proposal))
        if are_proposals:
            rows = [[x.label, x.gives, x.typed] for x in run if isinstance(x, Proposal)]
            yield Grid("One change", ["Change", "Gives", "To apply it, set"], rows)


def tuned_shapes(
    what: WhatIf, tuned: Tuned, goal: Goal, words: FieldWords
) -> Iterator[Shape | Proposal]:
    """Nothing is proposed if the scene is best left as it is."""
    setting = "stays blank" if tuned.value is None else f"= {tuned.value}"
    proposal = Proposal(f"{words.field(tuned.path)} {setting}", goal, tuned.chance, tuned.changes)
    before, after = what.scene(), what.scene(tuned.changes)
    if after == before:
        yield Fact(proposal.label, proposal.gives)
        yield Remark("No other value of this field does better.")
    else:
        yield proposal
    if tuned.value is not None and tuned.first != tuned.last:
        yield Remark(f"Anything from {tuned.first} to {tuned.last} does the same.")
    if _falls_short(tuned, goal):
        why = f"Beyond that, the rules object: {uncited(tuned.barred)}" if tuned.barred else ""
        text = (
            f"This field gets no nearer to {_aim(tuned.wanted, goal)}. {why or 'Tune another too.'}"
        )
        yield Remark(text, warning=True)
    if tuned.untried:
        left = counted(tuned.untried, "value")
        yield Remark(
            f"To save time, vade passed over {left} where the odds gave no sign of better."
        )
    yield from plan_report.caveats(after, words, [tuned.path])


def _aim(wanted: float, goal: Goal) -> str:
    return f"{wanted:g} {goal.mean}" if goal.mean else f"{100 * wanted:g}%"


def _falls_short(tuned: Tuned, goal: Goal) -> bool:
    return abs(tuned.chance - tuned.wanted) > (tuned.wanted / 5 if goal.mean else NOTABLE)


def house_offers_shapes(
    what: WhatIf, found: Sequence[Tuned], goal: Goal, wanted: float, words: FieldWords
) -> Iterator[Shape | Proposal]:
    """Those that get there, if any do. For a length, those that upset the odds least come first."""
    aim, near = _aim(wanted, goal), [each for each in found if not _falls_short(each, goal)]
    if not found:
        yield Remark(f"No one house number brings it nearer to {aim}.")
    elif not near:
        text = f"No one house number gets near {aim}. Change one of these, then tune again."
        yield Remark(text, warning=True)
    usual = goal_named(what.system)

    def chance(changes: Changes) -> float:
        return below_certainty(joint_odds(what.scene(changes)).outcomes, *usual.outcomes)

    if goal.mean:
        now = chance([])
        near.sort(key=lambda each: abs(chance(each.changes) - now))
    for each in near or found:
        label = f"{words.field(each.path).rpartition(': ')[2]} = {each.value}"
        if goal.mean:
            label += f" ({usual.label.lower()} {percent(chance(each.changes))})"
        yield Proposal(label, goal, each.chance, each.changes)


def offers_shapes(what: WhatIf, found: Offers, words: FieldWords) -> Iterator[Shape | Proposal]:
    goal, aim = goal_named(what.system, found.outcome), f"{100 * found.wanted:g}%"
    yield Fact(f"{goal.label}, as it stands", percent(found.chance, certain=False))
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
    for offer in found.offers:
        label = f"{offer.label} from {offer.was:g} to {offer.value}"
        yield Proposal(label, goal, offer.chance, offer.changes)
    yield from plan_report.caveats(what.scene(), words)


def foes_shapes(
    what: WhatIf, found: Sequence[Foe], goal: Goal, wanted: float
) -> Iterator[Shape | Proposal]:
    if best := nearest(found, wanted):
        is_far = abs((best.chance or 0) - wanted) > NEAR
        more = " Bring that foe in, then tune it." if is_far else ""
        yield Remark(f"{best.name} comes nearest to {100 * wanted:g}%.{more}")
        yield from best_play_warning(what.scene(best.changes))
    for foe in found:
        if foe.chance is not None:
            yield Proposal(f"{foe.name} ({foe.rank})", goal, foe.chance, foe.changes)
    for foe in found:
        if foe.refused:
            yield Remark(f"No odds against {foe.name}. {uncited(foe.refused)}", warning=True)
    unable = any(len(foe.changes) > 1 for foe in found)
    usual = " A foe that cannot follow them has the usual one." if unable else ""
    yield Remark(
        f"Each takes the place of the scene's foe, under the scene's tactics.{usual} "
        "One whom the campaign knows comes as they are now."
    )
