"""The odds of one feeding, and the sums behind them."""

from collections.abc import Iterator, Sequence

from vade.core.dice.enumeration import spread
from vade.core.errors import IllegalMove, Missing, VadeError
from vade.core.odds_models import Chain, Each, Lever, Problem, Step
from vade.core.schema.changes import setting
from vade.core.table import Table
from vade.core.text import listed, percent
from vade.core.views.log import total
from vade.core.views.shapes import Fact, Grid, Remark, Shape
from vade.core.views.visibility import Shown, secret
from vade.systems.assuaging.fields import SELENIM, VICTIMS, Assuaging, Victim
from vade.systems.assuaging.rules import feeding, herd
from vade.systems.assuaging.rules.percentile import ranges

MEANS = ("drained", "pool", "black_moon")


def _chain(scene: Assuaging, victims: Sequence[Victim]) -> Chain:
    tried = feeding.attempt(scene, victims, scene.feeding.bonus)

    def step(_: None, table: Table) -> Step:
        fed = feeding.feed(scene, victims, tried, scene.feeding.rapacious, table)
        held = sum(victim.black_moon for victim in fed.victims)
        return Step(None, fed.grade, (fed.drained, fed.selenim.held, held))

    return Chain(None, step, MEANS)


def _facts(scene: Assuaging, victims: Sequence[Victim]) -> dict[str, int]:
    return {"chance": total(feeding.chance(scene, victims, scene.feeding.bonus))}


def facts(scene: Assuaging) -> dict[str, int]:
    try:
        return _facts(scene, feeding.group(scene, scene.feeding))
    except VadeError:
        return {}


def problem(scene: Assuaging) -> Problem:
    try:
        return _chain(scene, feeding.group(scene, scene.feeding))
    except Missing:
        if not scene.victims:
            raise
    return Each(VICTIMS, [(victim.name, _alone(scene, victim)) for victim in scene.victims])


def _alone(scene: Assuaging, victim: Victim) -> tuple[Chain, dict[str, int]] | str:
    try:
        herd.check_group(scene, [victim], scene.feeding.rapacious)
    except IllegalMove as refusal:
        return refusal.message
    return _chain(scene, [victim]), _facts(scene, [victim])


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"


def workings(scene: Assuaging) -> Iterator[Shown[Shape]]:
    try:
        victims = feeding.group(scene, scene.feeding)
    except VadeError:
        return
    tried = feeding.attempt(scene, victims, scene.feeding.bonus)
    terms, her = tried.check.terms, scene.selenim
    rows = [(f"{term.value:+}", term.label) for term in terms if term.value]
    title = f"Her chance on {listed([victim.name for victim in victims])}"
    shapes: list[Shape] = [Grid(title, ("Adds", "For"), [*rows, (f"{total(terms)}%", "in all")])]
    critical, _, fumble = ranges(total(terms), scene.rulings.criticals)
    dice = f"critical on {_span(1, min(critical, fumble - 1))}, fumble on {_span(fumble, 100)}"
    shapes.append(Fact("The d100", "none: the willing need no roll" if tried.automatic else dice))

    def change(table: Table) -> tuple[int, bool]:
        fed = feeding.feed(scene, victims, tried, scene.feeding.rapacious, table)
        return fed.selenim.held - her.held, fed.overflow > 0

    results = list(spread(change).chances())
    shapes.append(Fact("Expected gain", f"{sum(gain * p for (gain, _), p in results):+.2f}"))
    if spills := sum(p for (_, overflows), p in results if overflows):
        certain = all(overflows for (_, overflows), _ in results)
        risk = (
            f"Her Pool may overflow and contaminate them (A9): {percent(spills, certain=certain)}."
        )
        shapes.append(Remark(risk, warning=True))
    yield from (secret(shape, SELENIM, VICTIMS) for shape in shapes)


def levers(scene: Assuaging) -> Iterator[Lever]:
    her, victims = scene.selenim, feeding.group(scene, scene.feeding)
    yield Lever("Core +1", setting({"selenim.core": her.core + 1}), SELENIM)
    if emotion := victims[0].emotion:
        yield Lever(
            f"Trait in {emotion} +5",
            setting({f"selenim.traits.{emotion}": her.trait(emotion) + 5}),
            SELENIM,
        )
    for label, key, value, helps in (
        ("Within 5 metres", "distance", 0, any(v.distance > feeding.NEAR for v in victims)),
        ("No strangers", "stranger", False, any(v.stranger for v in victims)),
        ("All willing", "willing", True, not all(v.willing for v in victims)),
    ):
        if helps:
            yield Lever(
                label, setting({f"victims.{victim.name}.{key}": value for victim in victims})
            )
