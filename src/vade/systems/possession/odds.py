"""The odds of a possession over all its attempts, and the changes that would move them."""

from collections.abc import Iterator

from vade.core.odds_models import Chain, Ended, Lever, Problem, Step
from vade.core.schema.changes import Change
from vade.core.table import Table
from vade.core.views.log import total
from vade.systems.possession.fields import ENTITY, Possession
from vade.systems.possession.moves import Attempt
from vade.systems.possession.rules import attempt, modifier
from vade.systems.possession.rules.circumstances import CIRCUMSTANCES, label

MEANS = ("attempts",)


def facts(scene: Possession) -> dict[str, int]:
    """The target's modifier, to show beside the odds."""
    return {"modifier": total(modifier.terms(scene))}


def problem(scene: Possession) -> Problem:
    """The rounds that are left. Only the number of attempts made differs between them (P4)."""
    if scene.state.outcome:
        return Ended(scene.state.outcome, MEANS)
    contest = attempt.contest(scene, Attempt())

    def step(made: int, table: Table) -> Step:
        taken = table.settle(attempt.takes_over, contest)
        return Step(made + 1, attempt.outcome(taken, made + 1, scene.attempts), (1,))

    return Chain(scene.state.attempts, step, MEANS)


def levers(scene: Possession) -> Iterator[Lever]:
    """One more attempt, and each circumstance ticked or unticked."""
    yield Lever("One more attempt", [Change.set("attempts", scene.attempts + 1)], ENTITY)
    path = "target.circumstances"
    for key, (worth, _) in CIRCUMSTANCES.items():
        if key in scene.target.circumstances:
            yield Lever(f"Without {label(key)} ({worth:+})", [Change.remove(path, [key])])
        else:
            yield Lever(f"With {label(key)} ({worth:+})", [Change.add(path, [key])])
