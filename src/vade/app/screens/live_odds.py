"""The solving behind a seat's view. It is the same for every seat, and may run in a worker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from vade.app.reports import odds_report
from vade.core.errors import TooLarge, VadeError
from vade.core.moves import Move
from vade.core.scene import Scene
from vade.core.views.shapes import Curve, Shape
from vade.core.views.visibility import ODDS, Shown, secret
from vade.inputs.drafts import system_of
from vade.solver.odds import Advice, Odds, advice, at_best, joint_odds, odds_after


@dataclass(frozen=True)
class LiveOdds:
    """The odds, the advice by verb, and why any of that was `too_large` to work out."""

    shapes: Sequence[Shown[Shape]] = ()
    advice: Mapping[str, Advice] = field(default_factory=dict)
    too_large: TooLarge | None = None


def _as_assumed(scene: Scene, best_play: bool) -> Scene:
    """The scene as every figure on a screen takes it to be played."""
    if best_play:
        return at_best(scene) or scene
    return scene


def shapes(scene: Scene, best_play: bool) -> list[Shown[Shape]]:
    """The odds and the sums behind them, each with the secrets that it gives away."""
    scene = _as_assumed(scene, best_play)
    return _drawn(scene, joint_odds(scene, keep=True))


def _drawn(scene: Scene, found: Odds) -> list[Shown[Shape]]:
    odds = odds_report.odds_shapes(scene, found, "Odds from here")
    return [*system_of(scene).workings(scene), *(secret(shape, ODDS) for shape in odds)]


def with_advice(scene: Scene, best_play: bool) -> LiveOdds:
    """As much of the odds and the advice as can be worked out."""
    found: list[Shown[Shape]] = []
    try:
        scene = _as_assumed(scene, best_play)
        found = _drawn(scene, now := joint_odds(scene, keep=True))
        return LiveOdds(found, advice(scene, now))
    except TooLarge as error:
        return LiveOdds(found, too_large=error)
    except VadeError:  # there is no one obvious move to give the odds of
        return LiveOdds(found)


def after(scene: Scene, move: Move) -> list[Shape]:
    """The odds if this move is made."""
    found = odds_after(scene, move)
    return [odds_report.bars(system_of(scene), found.outcomes, move.verb())] if found else []


def trend(scenes: Sequence[Scene], best_play: bool) -> Curve:
    """The chance of the game's first outcome in each of these positions."""
    system = system_of(scenes[-1])
    outcome, chances = next(iter(system.outcomes)), []
    for scene in scenes:
        found = joint_odds(_as_assumed(scene, best_play), keep=True)
        chances.append(odds_report.below_certainty(found.outcomes, outcome))
    series = {odds_report.label(system, outcome): chances}
    xs = [str(n) for n in range(len(chances))]
    return Curve("The odds so far", "Move", xs, series, tones=odds_report.tones(system))
