"""What a possession looks like: the attempts made, and the modifier line by line."""

from collections.abc import Iterator, Sequence

from vade.core.time.calendar import Calendar
from vade.core.views.log import total
from vade.core.views.shapes import Fact, Grid, Meter, Shape
from vade.core.views.visibility import Shown, first_of, public, secret
from vade.systems.possession.fields import ENTITY, TARGET, Entity, Possession, Target
from vade.systems.possession.rules import modifier

COLUMNS = ("Adds", "For", "Rule")


def state(scene: Possession) -> dict[str, int]:
    """The figures of `vade play --json`."""
    return {"attempts": scene.state.attempts}


def view(scene: Possession) -> Iterator[Shown[Shape]]:
    """The scene on a screen. How long the entity will keep trying is its secret (T9)."""
    made = scene.state.attempts
    yield first_of(
        secret(Meter("Attempts made", made, scene.attempts), ENTITY),
        public(Meter("Attempts made", made, None)),
    )
    if scene.target.possessed_by and scene.state.outcome == "possessed":
        yield public(Fact(scene.target.title, f"Possessed by {scene.target.possessed_by}"))
    yield from workings(scene)


def workings(scene: Possession) -> Iterator[Shown[Shape]]:
    """The sums of both sides. Players get no total that tells of the entity's alignment (T9)."""
    title = f"{scene.target.title}'s modifier"
    lines = modifier.lines(scene)
    in_all = total([line.term for line in lines])
    whole = [*_rows(lines), (f"{in_all:+}", "in all", "")]
    own = [*_rows(modifier.lines_without_alignment(scene)), ("?", "alignment", "P6")]
    yield first_of(
        secret(Grid(title, COLUMNS, whole), TARGET, *modifier.gives_away(scene)),
        secret(Grid(title, COLUMNS, own), TARGET),
    )
    if scene.entity.might:
        yield secret(Fact(f"{scene.entity.title}'s might", f"{scene.entity.might:+}"), ENTITY)
    if scene.entity.bonus:
        yield secret(Fact(f"{scene.entity.title}'s bonus", f"{scene.entity.bonus:+}"), ENTITY)


def _rows(lines: Sequence[modifier.ModifierLine]) -> list[tuple[str, str, str]]:
    return [(f"{term.value:+}", term.label, rule) for rule, term in lines]


def conditions(character: Entity | Target, calendar: Calendar) -> Iterator[str]:
    """What has lasted of a possession, for the GM's view of the campaign (T7)."""
    if isinstance(character, Target):
        if character.possessed_by:
            yield f"Possessed by {character.possessed_by}"
        if character.threw_off:
            yield "Has thrown off a possession"
