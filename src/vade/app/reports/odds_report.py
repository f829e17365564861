"""Odds and planning results as shapes, for any face to draw."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from vade.app.reports import house_report
from vade.core.errors import TooLarge
from vade.core.features import HasBestPlay
from vade.core.odds_models import UNDECIDED
from vade.core.scene import Scene
from vade.core.system import System
from vade.core.text import as_label, listed, percent, sentence
from vade.core.views.shapes import Bar, Bars, Cell, Curve, Fact, Grid, Heat, Remark, Shape, Tone
from vade.inputs.drafts import Running, system_of
from vade.solver.odds import ALMOST, Odds, at_best, lengths, odds

# The solver stops once this little is left running, so a smaller stalemate is only its remainder.
NEGLIGIBLE = 1e-11
NOTABLE = 0.05  # a change of chance that changes the picture


def label(system: System[Scene], outcome: str) -> str:
    return system.outcomes.get(outcome) or as_label(outcome)


def tones(system: System[Scene]) -> dict[str, Tone]:
    """By each outcome's label, for a curve."""
    return {label(system, key): tone for key, tone in system.tones.items()}


def below_certainty(outcomes: Mapping[str, float], *keys: str) -> float:
    """The chance of any of these outcomes, which is 1 only if nothing else can happen."""
    if outcomes and set(outcomes) <= set(keys):
        return 1.0
    return min(sum(outcomes.get(key, 0.0) for key in keys), ALMOST)


def chance_of(outcomes: Mapping[str, float], key: str) -> str:
    return percent(below_certainty(outcomes, key))


def bars(system: System[Scene], outcomes: Mapping[str, float], title: str) -> Bars:
    shown = [key for key, p in outcomes.items() if key != UNDECIDED or p > NEGLIGIBLE]

    def bar(key: str) -> Bar:
        tone = system.tones.get(key, "")
        return Bar(label(system, key), outcomes[key], chance_of(outcomes, key), tone)

    return Bars(title, list(map(bar, shown)))


def in_words(chances: Bars) -> str:
    return ", ".join(f"{bar.label} {bar.text}" for bar in chances.bars)


def odds_shapes(scene: Scene, found: Odds, title: str = "Odds") -> Iterator[Shape]:
    """The bars, the means, and whatever is not played as written."""
    system = system_of(scene)
    if found.each:
        yield from (_each(system, side, rows) for side, rows in found.each.items())
    else:
        yield bars(system, found.outcomes, title)
        yield from assumed(scene)
    yield from (
        Fact(system.means.get(key, key), f"{mean:,.2f}") for key, mean in found.means.items()
    )
    yield from house_report.in_brief(scene)


def assumed(scene: Scene) -> Iterator[Remark]:
    if assumption := system_of(scene).odds_assumption(scene):
        yield Remark(f"The odds assume that {assumption}.")


def against_best_play(scene: Scene) -> Odds | None:
    """The odds if the GM's side leaves its tactic for its best play, where it has that choice."""
    cunning = at_best(scene, system_of(scene).gm_sides)
    return odds(cunning) if cunning and cunning != scene else None


def best_play_warning(scene: Scene) -> Iterator[Remark]:
    """For a GM who is balancing a scene: it may be far less fair than its tactics make it look."""
    system = system_of(scene)
    foe = listed([x.called for x in scene.cast() if x.side in system.gm_sides and not x.in_list])
    try:
        found = against_best_play(scene)
    except TooLarge:
        yield Remark(f"What {foe}'s best play would change takes too long to work out here.")
        return
    if found is None:
        return
    plain = odds(scene).outcomes
    shifts = (abs(found.outcomes.get(key, 0) - plain.get(key, 0)) for key in system.outcomes)
    if max(shifts) >= NOTABLE:
        chances = in_words(bars(system, found.outcomes, ""))
        yield Remark(f"If {foe} makes the best moves instead: {chances}.", warning=True)


def _each(system: System[Scene], side: str, rows: Sequence[Mapping[str, Any]]) -> Grid:
    mean, keys = next(iter(system.means)), list(system.outcomes)

    def cells(row: Mapping[str, Any]) -> list[str]:
        if "refused" in row:
            return [row["name"], *["-"] * len(keys), row["refused"]]
        return [
            row["name"],
            *(chance_of(row["outcomes"], key) for key in keys),
            f"{row['means'][mean]:.2f}",
        ]

    columns = ["Name", *(label(system, key) for key in keys), system.means[mean]]
    return Grid(
        f"The {side} make no single group, so here is each alone",
        columns,
        [cells(row) for row in rows],
    )


def as_json(scene: Scene) -> dict[str, Any]:
    return odds(scene).as_json()


def full_odds(scene: Scene) -> Iterator[Shape]:
    """All that `vade odds` shows: for the GM only."""
    yield from plain_odds(scene)
    yield from best_odds(scene)


def plain_odds(scene: Scene) -> Iterator[Shape]:
    system, found = system_of(scene), odds(scene)
    yield from (shown.item for shown in system.workings(scene))
    yield from odds_shapes(scene, found)
    if found.value is not None:
        yield from (Fact(label(system, key), str(value)) for key, value in found.facts.items())
        yield Fact("Worth, at these stakes", f"{found.value:+.3f}")
    if system.has_rounds:
        yield from length_shapes(scene)


def best_odds(scene: Scene) -> Iterator[Shape]:
    if (best := at_best(scene)) and best != scene:
        try:
            found = odds(best)
        except TooLarge as error:
            yield Remark(error.message)
            return
        yield bars(system_of(scene), found.outcomes, "With best play on both sides")
        yield Fact("Worth, at these stakes", f"{found.value:+.3f}")


def length_shapes(scene: Scene) -> Iterator[Shape]:
    system, rows = system_of(scene), lengths(scene)
    if not rows:
        yield Remark("It is already over.")
        return
    keys = [key for key in system.outcomes if rows[-1].outcomes.get(key, 0) > NEGLIGIBLE]
    series = {} if system.has_rounds else {"Ended": [ended.over for ended in rows]}
    series |= {
        label(system, key): [min(row.outcomes.get(key, 0.0), ALMOST) for row in rows]
        for key in keys
    }
    title = f"By the end of each {system.unit}, counting this one as 1"
    xs = [str(n + 1) for n in range(len(rows))]
    yield Curve(title, sentence(system.unit), xs, series, tones=tones(system))


def best_play_maps(scene: Scene) -> Iterator[Shape]:
    """Where each side should make which move, over the two tallies."""
    from vade.solver import best_moves  # NumPy is slow to import

    system = system_of(scene)
    if isinstance(system, HasBestPlay) and (part := system.one_on_one(scene)):
        scene = Running(scene).scene(part.changes)
        yield Remark(part.note)
    for side, plane, best in best_moves.best_play_maps(scene):
        rows = [[Cell(at.worth, at.move[0].upper()) if at else None for at in row] for row in best]
        used = sorted({at.move for row in best for at in row if at})
        key = "; ".join(f"{move[0].upper()}: {move}" for move in used)
        yield Heat(
            f"{plane.titles[side]}'s best move",
            plane.x_axis,
            [str(x) for x in plane.xs],
            plane.y_axis,
            [str(y) for y in plane.ys],
            rows,
            ". ".join(filter(None, [key, plane.caveat])),
        )


def whole_percent(chance: float) -> str:
    """For a crowded map."""
    if 0 < chance < 0.01:
        return "<1"
    return ">99" if 0.99 < chance < 1 else f"{100 * chance:.0f}"


def points(gain: float) -> str:
    """A change of chance, in percentage points."""
    if gain and abs(gain) < 0.00005:
        return "+<0.01" if gain > 0 else "-<0.01"
    return f"{100 * gain:+.2f}" if gain else "0"
