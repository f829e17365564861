"""An exorcism with fixed tactics, for Storm and icepool, written from the rules alone."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from math import ceil
from pathlib import Path

import icepool
import stormpy

THREE_D6 = Counter(map(sum, product(range(1, 7), repeat=3)))


@dataclass(frozen=True)
class Contest:
    """Each pair is the exorcist's figure, then the possessor's. With an OCV it always strikes."""

    ego: tuple[int, int]
    spd: tuple[int, int]
    mind_control: int = 0
    tenacity: tuple[int, int] = (0, 0)
    ocv: int | None = None
    dcv: int = 3
    bonus: tuple[int, int] = (0, 0)
    damage: int | None = None
    stun: int = 30
    defence: int = 6
    rec: int = 6

    def values(self):
        exorcist, possessor = (
            {
                "ego": self.ego[n],
                "spd": self.spd[n],
                "tenacity": self.tenacity[n],
                "bonus": self.bonus[n],
            }
            for n in (0, 1)
        )
        if self.damage:
            exorcist |= {"stun": self.stun, "defence": self.defence, "rec": self.rec}
            possessor |= {"damage": self.damage}
        return {
            "system": "exorcism",
            "exorcist": exorcist | {"dcv": self.dcv},
            "possessor": possessor | {"mind_control": self.mind_control, "ocv": self.ocv},
            "tactics": {"possessor": "fight" if self.ocv is None else "strike"},
        }

    def order(self):
        """Who has each Phase of a Turn (0 is the exorcist), and where the scene starts."""
        first = self.ego[0] < self.ego[1]
        phases = sorted(
            (ceil(12 * k / spd), side != first, side)
            for side, spd in enumerate(self.spd)
            for k in range(1, spd + 1)
        )
        return [side for _, _, side in phases], phases.index((12, first, 0))

    def swings(self, side):
        """Weights out of 216 x 216, by the change to the exorcist's tally and the possessor's."""
        rolls = [
            9 + (ego + 2) // 5 + bonus for ego, bonus in zip(self.ego, self.bonus, strict=True)
        ]
        defence = rolls[0] if side else rolls[1] + (self.mind_control + 10) // 20
        swings = Counter()
        for (ours, n), (theirs, m) in product(THREE_D6.items(), repeat=2):
            a, d = margin(rolls[side], ours), margin(defence, theirs)
            swing = (a, -a) if a < 0 else (max(0, a - max(d, 0)), 0)
            swings[swing[::-1] if side else swing] += n * m
        return swings

    def hits(self):
        target = 11 + self.ocv - ceil(self.dcv / 2)
        return sum(n for roll, n in THREE_D6.items() if margin(target, roll) >= 0)

    def wounds(self):
        """Weights out of 6 ** damage, by the STUN that a hit costs."""
        faces = product(range(1, 7), repeat=self.damage)
        return Counter(max(0, sum(each) - self.defence) for each in faces)

    @property
    def goals(self):
        return 10 + self.tenacity[1], 10 + self.tenacity[0]


def margin(target, roll):
    return {3: max(target - 3, 0), 18: min(target - 18, -1)}.get(roll, target - roll)


def prism(contest):
    """No Turn counter, and the dice already merged into swings: Storm gets the smallest model."""
    (order, start), (ours, theirs) = contest.order(), contest.goals
    exorcist = " | ".join(f"t={at}" for at, side in enumerate(order) if not side)
    next_phase = f"(t'=mod(t+1,{len(order)}))"

    def tick_after(stun):
        """On to the next Phase with this much STUN, and a Recovery if the Turn has ended."""
        rested = f"min({stun}+{contest.rec},{contest.stun})"
        return f"{next_phase} & (s'={stun}<=0 ? 0 : t={len(order) - 1} ? {rested} : {stun})"

    tick = tick_after("s") if contest.damage else next_phase

    def roll(side):
        return " + ".join(
            f"{weight}/46656 : (e'=min(e+({de}),{ours})) & "
            f"(p'=min(p+({dp}),{theirs})) & (o'=true) & {tick}"
            for (de, dp), weight in contest.swings(side).items()
        )

    if contest.ocv is None:
        possessor = f"[] live & !ours & o -> {roll(1)};\n[] live & !ours & !o -> {tick};"
    elif contest.damage:
        wounds, faces = contest.wounds(), 6**contest.damage
        harmless = (216 - contest.hits()) * faces + contest.hits() * wounds.pop(0, 0)
        hurt = " + ".join(
            f"{contest.hits() * weight}/{216 * faces} : (e'=e-1) & (r'=true) & "
            + tick_after(f"s-{lost}")
            for lost, weight in wounds.items()
        )
        possessor = f"[] live & !ours -> {hurt} + {harmless}/{216 * faces} : {tick};"
    else:
        hit = f"{contest.hits()}/216 : (e'=e-1) & (r'=true) & {tick}"
        possessor = f"[] live & !ours -> {hit} + {216 - contest.hits()}/216 : {tick};"
    stun = f"s : [0..{contest.stun}] init {contest.stun};" if contest.damage else ""
    return f"""dtmc
formula live = e<{ours} & p<{theirs} & e+p>=-20{" & s>0" if contest.damage else ""};
formula ours = {exorcist};
module exorcism
e : [-200..{ours}] init 0; p : [-200..{theirs}] init 0; t : [0..{len(order) - 1}] init {start};
i : [0..12] init {contest.spd[0]}; o : bool init false; r : bool init false; {stun}
[] live & ours & r -> (r'=false) & {tick};
[] live & ours & !r & i>0 -> (i'=i-1) & {tick};
[] live & ours & !r & i=0 -> {roll(0)};
{possessor}
[] !live -> true;
endmodule
label "exorcised" = e>={ours};
"""


def storm(model: Path):
    """Parse, build and check, at Storm's defaults."""
    program = stormpy.parse_prism_program(str(model))
    properties = stormpy.parse_properties('P=? [F "exorcised"]', program)
    built = stormpy.build_model(program, properties)
    return stormpy.model_checking(built, properties[0]).get_value(built.initial_states[0])


def by_icepool(contest):
    """The whole contest as one absorbing chain, from the opening press. No strikes."""
    (order, start), (ours, theirs) = contest.order(), contest.goals
    swings = [icepool.Die(contest.swings(side)) for side in (0, 1)]
    turn = order[start:] + order[:start]
    lap = next(n for n in range(1, len(turn) + 1) if turn == turn[n:] + turn[:n])

    def step(e, p, at):
        if at < 0:
            return e, p, at

        def swung(de, dp):
            if e + de >= ours or p + dp >= theirs:
                return int(e + de >= ours), 0, -1
            return e + de, p + dp, (at + 1) % lap

        return swings[turn[at]].map(swung, star=True)

    ended = icepool.Die([(0, 0, 0)]).map(step, star=True, repeat="inf")
    return float(ended.probability((1, 0, -1)))
