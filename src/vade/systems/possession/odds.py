"""The odds of a possession over all its attempts, and the changes that would move them."""

from collections.abc import Collection, Iterable, Iterator

from vade.core.odds_models import Chain, Ended, Lever, Problem, Step
from vade.core.schema.changes import Change
from vade.core.table import Table
from vade.systems.possession.fields import ENTITY, OTHERS, PERSONAL, TARGET, Possession
from vade.systems.possession.moves import Attempt
from vade.systems.possession.rules import attempt, modifier, party
from vade.systems.possession.rules.circumstances import CIRCUMSTANCES, label

MEANS = ("attempts",)


def facts(scene: Possession) -> dict[str, int]:
    """The target's modifier, to show beside the odds."""
    return {"modifier": modifier.in_all(scene, scene.target)}


def hosts(scene: Possession) -> list[dict[str, object]] | None:
    """With others, each person's modifier and the chance of one attempt on them (P11)."""
    if not scene.others:
        return None
    return [
        {
            "name": who.called,
            "modifier": modifier.in_all(scene, who),
            "chance": attempt.chance(scene, who),
        }
        for who in scene.people
    ]


def assumption(scene: Possession) -> str:
    """Whom the odds take the entity to try, as a clause (P11)."""
    by_tactic = scene.others and scene.tactics.entity == "weakest"
    whom = "whoever has the lowest modifier" if by_tactic else scene.target.called
    return f"{scene.entity.called} makes every attempt, on {whom}"


def problem(scene: Possession) -> Problem:
    """The rounds that are left. Only the number of attempts made differs between them (P4)."""
    if scene.state.outcome:
        return Ended(scene.state.outcome, MEANS)
    if scene.entity.dead or party.aim(scene).dead:  # so it can only withdraw (T7)
        return Ended("resisted", MEANS)
    contest = attempt.contest(scene, party.aim(scene), Attempt())

    def step(made: int, table: Table) -> Step:
        taken = table.settle(attempt.takes_over, contest)
        return Step(made + 1, attempt.outcome(taken, made + 1, scene.attempts), (1,))

    return Chain(scene.state.attempts, step, MEANS)


def idle_fields(scene: Possession) -> Iterator[str]:
    """The worth of a circumstance that counts for nobody, and all else that applies to nobody."""
    counting = {key for who in scene.people for key in modifier.counting(scene, who)}
    yield from (f"house.circumstances.{key}" for key in CIRCUMSTANCES if key not in counting)
    if not scene.others:
        yield "tactics.entity"
    if all(who.max_hp is None for who in scene.people):
        yield "*.hp"


def levers(scene: Possession) -> Iterator[Lever]:
    """One more attempt, and each circumstance ticked or unticked for whoever is tried."""
    yield Lever("One more attempt", [Change.set("attempts", scene.attempts + 1)], ENTITY)
    who = party.aim(scene)
    path = f"{OTHERS}.{who.name}" if who.in_list else TARGET
    whose = f" for {who.called}" if scene.others else ""
    yield from _ticks(scene, f"{path}.circumstances", CIRCUMSTANCES, who.circumstances, whose)
    if who.in_list:
        yield Lever(f"{who.title}: Save +1", [Change.set(f"{path}.save", who.save + 1)], OTHERS)
    shared = list(scene.surroundings)
    if scene.others:
        shared += [key for key in CIRCUMSTANCES if key not in (*PERSONAL, *shared)]
        tactic = "target" if scene.tactics.entity == "weakest" else "weakest"
        yield Lever(f"It tries the {tactic}", [Change.set("tactics.entity", tactic)], ENTITY)
    yield from _ticks(scene, "surroundings", shared, scene.surroundings, " for everyone")


def _ticks(
    scene: Possession, path: str, keys: Iterable[str], ticked: Collection[str], whose: str
) -> Iterator[Lever]:
    for key in keys:
        what = f"{label(key)} ({scene.house.worths()[key]:+}){whose}"
        if key in ticked:
            yield Lever(f"Without {what}", [Change.remove(path, [key])])
        else:
            yield Lever(f"With {what}", [Change.add(path, [key])])
