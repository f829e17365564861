"""The fields of an exorcism."""

from typing import Any, ClassVar, Literal

from vade.core.modifiers import Modifiers, modifiers_field
from vade.core.moves import Bonus
from vade.core.rulesets import HouseNumbers, ruling
from vade.core.scene import Mortal, Rulings, Scene, hold_field, lasting_field
from vade.core.schema.fields import LONGEST_NAME, REQUIRED, Model, field
from vade.core.time.calendar import Moment

SideName = Literal["exorcist", "possessor"]
Out = Literal["failed", "disengaged", "abandoned", "knocked_out"]
Outcome = Literal["exorcised", Out]
EXORCIST: SideName = "exorcist"
POSSESSOR: SideName = "possessor"
ALLIES, FOES = "allies", "foes"
MOST_DRAINS, MOST_STUN, MOST_LOST = 100, 200, 2000
MOST_EXORCISING, MOST_BYSTANDERS, MOST_FOES = 5, 10, 20  # besides the exorcist and the possessor
MOST_ALLIES = MOST_EXORCISING + MOST_BYSTANDERS


def _levels(label: str, help: str, rare: bool = True) -> Any:
    return field(0, label, help, low=0, high=50, rare=rare)


def _talent(label: str, help: str) -> Any:
    return field(False, label, help, rare=True)


def _stun_lost(label: str) -> Any:
    return field(
        0,
        label,
        "In all: 0 is unhurt (X24)",
        low=0,
        high=MOST_LOST,
        rare=True,
        situation=True,
    )


def _rec(label: str, situation: bool = False) -> Any:
    help = "STUN regained after each Turn (X25)"
    return field(4, label, help, low=0, high=200, rare=True, situation=situation)


class Drain(Model):
    points: int = field(REQUIRED, "Points", "As rolled, before any came back", low=1, high=50)
    date: Moment | None = field(None, "Date", "When it was taken; the scene's start if not given")


class Combatant(Mortal):
    """Anyone on the Speed Chart."""

    ego: int = field(REQUIRED, "EGO", "Before any Drain", low=0, high=200)
    spd: int = field(2, "SPD", low=1, high=12)
    dex: int = field(10, "DEX", "Used only by the ruling order", low=0, high=200, rare=True)
    dcv: int = field(3, "DCV", "Against strikes (X12)", low=0, high=100, rare=True)
    edition: Literal["6e", "5e"] = field(
        "6e", "Edition", "In 5e a Drain is halved (X17)", rare=True
    )
    drains: tuple[Drain, ...] = lasting_field(
        (), "Drains", "Earlier Drains, each with points and a date", longest=MOST_DRAINS
    )
    fade: int = field(
        0,
        "Exorcism Fade",
        "Drains fade sooner: 0 is a year, 7 is 20 minutes (X18)",
        low=0,
        high=7,
        rare=True,
    )


class Contender(Combatant):
    """Someone who can be in a contest of wills."""

    ego_roll_levels: int = _levels("EGO Roll Levels", "2 points each")
    all_ego_levels: int = _levels("All-EGO Levels", "4 points each")
    noncombat_levels: int = _levels("Non-Combat Levels", "10 points each")
    overall_levels: int = _levels("Overall Levels", "12 points each", rare=False)
    believer: bool = _talent("Believer", "Has unlocked the Believer Pool")
    exorcism_levels: int = _levels("Exorcism Levels", "Believers only; 1 point each")
    faith_skill: int | None = field(
        None, "Faith skill", "Believers only: 12 for a KS of 12- (X4)", low=1, high=50, rare=True
    )
    bonus: Bonus = field(0, "Bonus", "For the circumstances", situation=True)
    modifiers: Modifiers = modifiers_field()
    escape: bool = _talent("Exorcism Escape", "An exorcist disengages more easily (X14)")
    equilibrium: bool = _talent("Exorcism Equilibrium", "The tally never falls below 0 (X11)")
    rapid: bool = _talent("Rapid Exorcism", "Initiates in one Phase (X8)")
    tactical: bool = _talent("Tactical Exorcism", "Keeps full DCV (X9)")
    immunity: bool = _talent("Possession Immunity", "The Possession Power cannot jump in (X16)")
    tenacity: int = _levels("Exorcist Tenacity", "Raises the opponent's goal (X15)")


class Exorcist(Contender):
    side: ClassVar[str] = EXORCIST
    contact: Literal["sight", "mental", "none"] = field(
        "sight", "Contact", "With the host (X1)", rare=True, situation=True
    )
    stun: int = field(20, "STUN", "When unhurt (X24)", low=1, high=MOST_STUN, rare=True)
    defence: int = field(
        2, "Defence", "PD or ED against its blows, with armour (X24)", low=0, high=200, rare=True
    )
    rec: int = _rec("REC")
    stun_lost: int = _stun_lost("STUN lost")
    possessed_by: str | None = hold_field("holder", "Possessed by", "After a jump (X16)")


class Ally(Exorcist):
    side, in_list = ALLIES, True
    bystander: bool = field(
        False, "Bystander", "Can be struck, but never exorcises (X22)", situation=True
    )


class Possessor(Contender):
    side = POSSESSOR
    mind_control: int = field(
        0, "Mind Control", "The effect that it achieved on its host (X5)", low=0, high=1000
    )
    ocv: int | None = field(None, "OCV", "Give it only if it can strike (X12)", low=0, high=100)
    damage: int | None = field(
        None, "Damage", "Its blow, in dice of Normal Damage (X24)", low=1, high=20, unit="d6"
    )
    hurts: int = field(
        100, "Hits that hurt", "A percentage (X12)", low=0, high=100, rare=True, situation=True
    )
    can_jump: bool = field(True, "Can jump", "It can change host (X16)", rare=True)
    power: Literal["possession", "mind_control"] = field(
        "possession", "Power", "How it holds a host (X16)", rare=True
    )
    host: str | None = hold_field("host", "Host", "Whom it possesses")
    host_stun: int | None = field(
        None,
        "Host's STUN",
        "When unhurt. Give it if the host's body may be hurt (X27)",
        low=1,
        high=MOST_STUN,
        rare=True,
        situation=True,
    )
    host_rec: int = _rec("Host's REC", situation=True)
    host_stun_lost: int = _stun_lost("Host's STUN lost")
    times_cast_out: int = field(0, "Times cast out", low=0, high=10**6, hidden=True, lasting=True)


class Foe(Combatant):
    side, in_list = FOES, True
    ego: int = field(10, "EGO", "For the order in a Segment (X6)", low=0, high=200)
    stun: int = field(20, "STUN", "When unhurt (X24)", low=1, high=MOST_STUN)
    rec: int = _rec("REC")
    stun_lost: int = _stun_lost("STUN lost")


class House(HouseNumbers):
    goal: int = field(10, "Goal", "The tally that wins, before Tenacity (X15)", low=1, high=30)
    drain_dice: int = field(3, "Drain dice", "How many d6 a Drain takes (X16)", low=1, high=8)
    disengage_penalty: int = field(5, "Disengage penalty", "To break off (X14)", low=0, high=20)
    escape_penalty: int = field(
        1, "Penalty with Escape", "In its place, with Exorcism Escape (X14)", low=0, high=20
    )
    mind_control_step: int = field(
        20, "Mind Control step", "The effect that adds 1 to a defence (X5)", low=1, high=100
    )
    disruption: int = field(1, "Disruption", "What it takes from the tally (X13)", low=0, high=10)


class ExorcismRulings(Rulings):
    order: Literal["ego", "dex"] = ruling(
        "Order in a Segment", "X6", ego="the higher EGO goes first", dex="the higher DEX goes first"
    )
    defender_failure: Literal["ignored", "adds"] = ruling(
        "Defender's failure",
        "X10",
        ignored="a defender's failure adds nothing to the gain",
        adds="a defender's failure adds to the gain",
    )
    lost_exchange: Literal["nothing", "failure"] = ruling(
        "Lost exchange",
        "X10",
        nothing="an aggressor who is outdone loses nothing",
        failure="an aggressor who is outdone fails by the difference",
    )
    failed_disengage: Literal["failure", "free"] = ruling(
        "Failed disengage",
        "X14",
        failure="a failed roll costs as much as any failure",
        free="a failed roll costs nothing",
    )
    mind_control_rounding: Literal["nearest", "down"] = ruling(
        "Mind Control rounding", "X5", nearest="rounded to the nearest", down="rounded down"
    )
    opening: Literal["first_roll", "initiated"] = ruling(
        "Opening",
        "X8",
        first_roll="the exorcist's first press opens the contest",
        initiated="the last Phase of initiation opens the contest",
    )


class Tactics(Model):
    exorcist: Literal["press", "best"] = field("press", "Exorcist's tactic", "For the odds (X19)")
    possessor: Literal["fight", "act", "strike", "best"] = field(
        "fight", "Possessor's tactic", "For the odds (X19)"
    )
    jumps: bool = field(True, "Jumps", "For the odds of a party: at its first chance (X26)")

    def of(self, side: str) -> str:
        return self.exorcist if side == EXORCIST else self.possessor


def _stake(default: float, outcome: str) -> Any:
    return field(default, f"Worth of {outcome}", "To the exorcist (X20)", low=-1000, high=1000)


class Stakes(Model):
    exorcised: float = _stake(1.0, "exorcised")
    failed: float = _stake(-1.0, "failed")
    disengaged: float = _stake(0.0, "disengaged")
    knocked_out: float = _stake(-1.0, "knocked out")


class OnChart(Model):
    name: str = field(REQUIRED, "Name", longest=LONGEST_NAME, hidden=True, names=ALLIES)
    spd: int = field(2, "SPD", low=1, high=12, hidden=True)
    ahead: int = field(0, "Those before them in a Segment", low=0, high=100, hidden=True)


class Chart(Model):
    """What orders the present Turn. It is fixed when the Turn begins (T1)."""

    exorcist_spd: int = field(2, "Exorcist's SPD", low=1, high=12, hidden=True)
    possessor_spd: int = field(2, "Possessor's SPD", low=1, high=12, hidden=True)
    first: SideName = field(EXORCIST, "First of those two in a shared Segment", hidden=True)
    allies: tuple[OnChart, ...] = field((), "The allies of both, so foes too", hidden=True)


def _tally(label: str) -> Any:
    return field(0, label, low=-(10**6), high=10**6)


def _stun_left(label: str, hidden: bool = False) -> Any:
    help = "Another way to give the STUN that they have lost"
    return field(None, label, help, low=-1000, high=MOST_STUN, stored=False, hidden=hidden)


class Standing(Model):
    """How far one exorcist has got, tallies aside."""

    open: bool = field(False, "Contest is open", "A scene that gives tallies starts open (X8)")
    initiation_left: int = field(
        0, "Phases of initiation left", "Before the opening press (X8)", low=0, high=12
    )
    begun: bool = field(False, "Initiation has begun", "So the exorcist has half DCV (X9)")
    disrupted: bool = field(False, "Disrupted", "The exorcist's next Phase is lost (X13)")
    out: Out | None = field(None, "Out", "How they left the scene, if they have (X23)")
    stun_left: int | None = _stun_left("STUN left")


class AllyStanding(Standing):
    name: str = field(REQUIRED, "Ally", longest=LONGEST_NAME, names=ALLIES)
    tally: int = _tally("Ally's tally")
    possessor_tally: int = _tally("Possessor's tally against them")


class FoeStanding(Model):
    name: str = field(REQUIRED, "Foe", longest=LONGEST_NAME, names=FOES)
    stun_left: int | None = _stun_left("STUN left")


class State(Standing):
    """The exorcist's standing and each ally's, and whose Phase it is.

    Someone is referred to by their key: `exorcist`, `possessor`, or an ally's or foe's name.
    """

    exorcist_tally: int = _tally("Exorcist's tally")
    possessor_tally: int = _tally("Possessor's tally")
    turn: int = field(1, "Turn", low=1, high=10**6)
    segment: int = field(12, "Segment", low=1, high=12)
    to_act: str = field(
        EXORCIST, "To act", "exorcist, possessor or a name", longest=LONGEST_NAME, names=ALLIES
    )
    exposed: bool = field(False, "Possessor has half DCV", "Until its next Phase (X9)")
    allies: tuple[AllyStanding, ...] = field(
        (), "Allies' contests", "Each by the ally's name (X22)", longest=MOST_ALLIES
    )
    foes: tuple[FoeStanding, ...] = field((), "Foes", longest=MOST_FOES, hidden=True)
    host_stun_left: int | None = _stun_left("Host's STUN left", hidden=True)
    chart: Chart = field(Chart, "Speed Chart", hidden=True)
    phase_spent: bool = field(False, "The Phase has been used", hidden=True)
    outcome: Outcome | None = field(None, "Outcome", hidden=True)
    beaten: str = field(EXORCIST, "Last to fail", longest=LONGEST_NAME, hidden=True, names=ALLIES)
    drain: int = field(0, "Drain", low=0, high=48, hidden=True)
    jumped: bool | None = field(None, "Jumped", hidden=True)
    cast_out_before: int = field(0, "Times cast out before", low=0, high=10**6, hidden=True)

    @property
    def awaits_choice(self) -> bool:
        """Someone has failed, and the possessor has yet to jump or stay (X16)."""
        return self.drain > 0 and self.jumped is None


class Exorcism(Scene):
    start_segment: int = field(
        12,
        "Starting Segment",
        "It starts at the exorcist's next Phase (X7)",
        low=1,
        high=12,
        rare=True,
    )
    exorcist: Exorcist = field(REQUIRED, "Exorcist")
    allies: tuple[Ally, ...] = field(
        (), "Allies", "The rest of the party, each with a name (X22)", longest=MOST_ALLIES
    )
    possessor: Possessor = field(REQUIRED, "Possessor")
    foes: tuple[Foe, ...] = field(
        (), "Foes", "Others who fight the party, each with a name (X27)", longest=MOST_FOES
    )
    recovered: bool = field(
        False, "Everyone has recovered", "Clears all lost STUN", rare=True, stored=False
    )
    house: House = field(House, "House numbers", rare=True)
    rulings: ExorcismRulings = field(ExorcismRulings, "Rulings", rare=True)
    tactics: Tactics = field(Tactics, "Tactics", rare=True)
    stakes: Stakes = field(Stakes, "Stakes", rare=True)
    state: State = field(State, "A contest under way", rare=True)

    def with_state(self, **changes: object) -> "Exorcism":
        return self.but(state=self.state.but(**changes))


def other(side: str) -> SideName:
    return POSSESSOR if side == EXORCIST else EXORCIST
