"""The odds of one feeding, and the sums behind them."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from vade.core.dice.enumeration import spread
from vade.core.errors import IllegalMove, Missing, VadeError
from vade.core.features import Focus
from vade.core.moves import Move
from vade.core.odds_models import Chain, Each, Lever, Problem, Step
from vade.core.phrases import uncited
from vade.core.schema.changes import Changes, FieldPath, as_changes
from vade.core.system import refuse_dead
from vade.core.table import Table
from vade.core.text import fold, listed, percent
from vade.core.views.lazy import Lazy
from vade.core.views.log import Term, total
from vade.core.views.shapes import Fact, Grid, Remark, Shape
from vade.core.views.visibility import Shown, secret
from vade.systems.assuaging.fields import SELENIM, VICTIMS, Assuaging, Victim
from vade.systems.assuaging.moves import Feed
from vade.systems.assuaging.rules import feeding, obstacles, percentile
from vade.systems.assuaging.rules.chance import FeedingDice, chance, dice_for, is_far
from vade.systems.assuaging.rules.downtime import routine

MEANS = ("drained", "pool", "black_moon")


def aimed(scene: Assuaging, move: Move) -> Assuaging | None:
    """The scene whose odds are this move's. Only a feeding has any."""
    if isinstance(move, Feed):
        return scene.but(feeding=feeding.as_moved(scene, move))
    return None


def problem(scene: Assuaging) -> Problem:
    """The scene's feeding or, if its victims make no group, a feeding on each of them alone."""
    refuse_dead(scene.selenim)
    try:
        return _chain(scene, feeding.victims_of(scene, scene.feeding))
    except Missing:
        if not scene.victims:
            raise
    return Each(VICTIMS, Lazy(lambda victim: (victim.name, _alone(scene, victim)), scene.victims))


def focus(scene: Assuaging, varied: Sequence[FieldPath]) -> Focus | None:
    """In a herd that is no group: the one whose figures are varied, or else her routine's pick."""
    if not _is_each_alone(scene) or any(path.means("feeding.victims") for path in varied):
        return None
    victims = scene.victims
    rows = {fold(".".join(path.steps[1:-1])) for path in varied if path.head == VICTIMS}
    theirs = [each for at, each in enumerate(victims, 1) if rows & {fold(each.name), str(at)}]
    preferred = (victims[at] for at in routine.by_preference(scene, victims))
    if len(theirs) == 1:
        victim, why = theirs[0], "whose figures are varied"
    elif best := next((each for each in preferred if routine.is_open(scene, each)), None):
        victim, why = best, "whom her routine would pick"
    else:
        return None
    note = f"The herd is no legal group, so these are her odds on {victim.name}, {why}."
    return Focus(as_changes({"feeding.victims": [victim.name]}), note)


def idle_fields(scene: Assuaging) -> Iterator[str]:
    """What these rulings leave out, and the figures of all but those who are fed on."""
    if scene.rulings.pool != "chawe":
        yield from ("selenim.con", "selenim.meta_modifier")
    if scene.rulings.drain != "chawe":
        yield from ("*.chawe", "*.chawe_lost")
    if not any(victim.stranger for victim in scene.victims):
        yield "house.stranger_penalty"
    try:
        fed_on = {victim.name for victim in feeding.victims_of(scene, scene.feeding)}
    except VadeError:  # with no group, `focus` follows any of them
        return
    yield from (f"{VICTIMS}.{n}.*" for n, x in enumerate(scene.victims, 1) if x.name not in fed_on)


def _is_each_alone(scene: Assuaging) -> bool:
    try:
        feeding.victims_of(scene, scene.feeding)
    except VadeError as error:
        return isinstance(error, Missing) and bool(scene.victims)
    return False


def _chain(scene: Assuaging, victims: Sequence[Victim]) -> Chain:
    dice = dice_for(scene, victims, scene.feeding.bonus)

    def step(_: None, table: Table) -> Step:
        fed = feeding.resolve(scene, victims, dice, scene.feeding.rapacious, table)
        black_moon = sum(map(attrgetter("black_moon"), fed.victims))
        return Step(None, fed.grade, (fed.drained, fed.selenim.held, black_moon))

    return Chain(None, step, MEANS)


def _alone(scene: Assuaging, victim: Victim) -> tuple[Chain, dict[str, int]] | str:
    """A feeding on this one victim and its facts, or the reason that there can be none."""
    try:
        obstacles.check_group(scene, [victim], scene.feeding.rapacious)
    except IllegalMove as refusal:
        return uncited(refusal.message)
    return _chain(scene, [victim]), _facts(scene, [victim])


def facts(scene: Assuaging) -> dict[str, int]:
    """Her chance, to show beside the odds, if the scene's feeding is allowed."""
    try:
        return _facts(scene, feeding.victims_of(scene, scene.feeding))
    except VadeError:
        return {}


def _facts(scene: Assuaging, victims: Sequence[Victim]) -> dict[str, int]:
    return {"chance": total(chance(scene, victims, scene.feeding.bonus))}


def workings(scene: Assuaging) -> Iterator[Shown[Shape]]:
    """Her chance line by line, what the d100 must show, and what she stands to gain."""
    try:
        victims = feeding.victims_of(scene, scene.feeding)
    except VadeError:
        return
    dice = dice_for(scene, victims, scene.feeding.bonus)
    for shape in (_sums(victims, dice.check.terms), _d100(dice), *_gain(scene, victims, dice)):
        yield secret(shape, SELENIM, VICTIMS)


def _sums(victims: Sequence[Victim], terms: Sequence[Term]) -> Shape:
    title = f"Her chance on {listed([victim.name for victim in victims])}"
    rows = [(f"{term.value:+}", term.label) for term in terms if term.value]
    return Grid(title, ("Adds", "For"), [*rows, (f"{total(terms)}%", "in all")])


def _d100(dice: FeedingDice) -> Shape:
    if dice.automatic:
        return Fact("The d100", "none: the willing need no roll")
    ranges = percentile.ranges(total(dice.check.terms), dice.check.criticals)
    critical, fumble = _rolls_of("critical", ranges), _rolls_of("fumble", ranges)
    return Fact("The d100", f"critical on {critical}, fumble on {fumble}")


def _rolls_of(grade: percentile.Grade, ranges: percentile.Ranges) -> str:
    rolls = [roll for roll in range(1, 101) if ranges.grade(roll) == grade]
    return str(rolls[0]) if len(rolls) == 1 else f"{rolls[0]}-{rolls[-1]}"


def _gain(scene: Assuaging, victims: Sequence[Victim], dice: FeedingDice) -> Iterator[Shape]:
    """The mean change in her Pool, and a warning if it may overflow (A9)."""

    def gain_and_overflow(table: Table) -> tuple[int, bool]:
        fed = feeding.resolve(scene, victims, dice, scene.feeding.rapacious, table)
        return fed.selenim.held - scene.selenim.held, fed.overflow > 0

    results = list(spread(gain_and_overflow).chances())
    expected = sum(gain * likelihood for (gain, _), likelihood in results)
    yield Fact("Expected gain", f"{expected:+.2f}")
    overflows = [likelihood for (_, overflowed), likelihood in results if overflowed]
    if overflows:
        risk = percent(sum(overflows), certain=len(overflows) == len(results))
        yield Remark(f"Her Pool may overflow and contaminate them: {risk}.", warning=True)


def levers(scene: Assuaging) -> Iterator[Lever]:
    """The changes that could raise her chance in the scene's feeding."""
    her, victims = scene.selenim, feeding.victims_of(scene, scene.feeding)
    yield Lever("Core +1", as_changes({"selenim.core": her.core + 1}), SELENIM)
    if emotion := victims[0].emotion:
        raised = as_changes({f"selenim.traits.{emotion}": her.trait(emotion) + 5})
        yield Lever(f"Trait in {emotion} +5", raised, SELENIM)
    if any(is_far(victim.metres, scene.house) for victim in victims):
        yield Lever(f"Within {scene.house.free_distance} metres", _for_each(victims, "distance", 0))
    if any(victim.stranger for victim in victims):
        yield Lever("No strangers", _for_each(victims, "stranger", False))
    if not all(victim.willing for victim in victims):
        yield Lever("All willing", _for_each(victims, "willing", True))


def _for_each(victims: Sequence[Victim], key: str, value: int | bool) -> Changes:
    return as_changes({f"victims.{victim.name}.{key}": value for victim in victims})
