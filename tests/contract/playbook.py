"""What the contract needs to know of each game. Every entry has a default, which the toy uses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from vade.core.dice.rolls import Die
from vade.core.moves import Opposed
from vade.core.views.log import total
from vade.solver.odds import advice
from vade.systems.exorcism.rules.fight import wounded


def obvious_move(system, scene):
    turn = system.turn(scene)
    return (turn.obvious or next(iter(turn.moves))).verb()


def one_move(step):
    return {"moves": 1}


def nothing_more(step):
    return None


@dataclass(frozen=True)
class Playbook:
    # Scenes to play, each as changes to the game's example.
    scenes: Mapping[str, str] = field(default_factory=lambda: {"example": ""})
    # By verb, a function of the scene that yields (line, whether the rules allow it).
    # Any other move is played as its bare verb, and must land whenever it is offered.
    lines: Mapping[str, Callable] = field(default_factory=dict)
    # Moves that cut a game short, and so are seldom chosen.
    seldom: tuple[str, ...] = ()

    # The verb that the odds assume next, and what a step adds to each of their means.
    intended: Callable = obvious_move
    counted: Callable = one_move
    # How many positions of each scene have their odds checked.
    positions: int = 20
    # In a game that never ends, which of its outcomes a step had.
    outcome: Callable | None = None

    # T9. Every field of a side that the GM runs is a secret, but for its name and these.
    public_fields: tuple[str, ...] = ()
    # What else all can see of a scene, though it follows from a secret.
    evident: Callable = nothing_more
    # Secrets that have only one legal value.
    fixed: tuple[str, ...] = ()
    # Values to try for a secret, by its path, if its type suggests none or it is on no side.
    secret_values: Mapping[str, list] = field(default_factory=dict)
    # What players learn from a step, besides the scene's state and their own sheets and dice.
    learned: Callable = nothing_more


def always(*lines):
    return lambda scene: [(line, True) for line in lines]


def growth(*keys):
    return lambda step: {
        key: getattr(step.after.state, key) - getattr(step.before.state, key) for key in keys
    }


# Exorcism


def press(scene):
    yield "press", True
    yield "press faith=off", True
    mover = next((x for x in scene.allies if x.name == scene.state.to_act), scene.exorcist)
    yield "press faith=13", mover.believer


def party_of(scene):
    """Each one's name, their sheet and their standing."""
    standings = [scene.state, *scene.state.allies]
    return [
        (who.name, who, standing)
        for who, standing in zip([scene.exorcist, *scene.allies], standings, strict=True)
    ]


def is_exorcising(who, standing):
    return not standing.out and not getattr(who, "bystander", False)


def aimed(line, allowed=lambda who, standing: True):
    """The line at its default target, and at each of the party. Nobody who is out can be named."""

    def lines(scene):
        party = party_of(scene)
        faced = [(who, standing) for _, who, standing in party if is_exorcising(who, standing)]
        yield line, bool(faced) and allowed(*faced[0])
        if scene.allies:
            for name, who, standing in party:
                yield f'{line} at="{name}"', not standing.out and allowed(who, standing)

    return lines


def is_open(who, standing):
    return standing.open


def disengage(scene):
    if scene.state.to_act == "possessor":
        return aimed("disengage", is_open)(scene)
    return [("disengage", True)]


def join(scene):
    is_new = "Wren" not in [ally.name for ally in scene.allies]
    is_barred = "best" in (scene.tactics.exorcist, scene.tactics.possessor)
    yield "join Wren ego=14 spd=3", is_new and not is_barred
    yield "join Wren ego=14 bystander=yes", is_new
    yield "join possessor ego=14", False
    yield "join Hound foe=yes spd=3 stun=6", "Hound" not in [foe.name for foe in scene.foes]


def foes_standing(scene):
    return [foe.name for foe in scene.foes if foe.stun_lost < foe.stun]


def heal(scene):
    hurt = wounded(scene)
    named = [(f'heal 6 at="{who.called}"', True) for who in hurt]
    return [("heal 1", len(hurt) == 1), *named]


def hurt(scene):
    yield from aimed("hurt stun=4")(scene)
    for foe in scene.foes:
        yield f"hurt stun=4 at={foe.name}", foe.name in foes_standing(scene)
    yield "hurt stun=4 at=possessor", scene.possessor.host_stun is not None


def exorcism_tactic(system, scene):
    side = "possessor" if system.turn(scene).side == "possessor" else "exorcist"
    if scene.state.awaits_choice:
        return "jump" if scene.tactics.jumps else "stay"
    if getattr(scene.tactics, side) == "best" and (advised := advice(scene)):
        return next(verb for verb, after in advised.items() if after.best)
    return obvious_move(system, scene)


def who_is_freed(step):
    """A host's name and fate are public once the possessor has left them."""
    host = step.before.possessor.host
    return host if host != step.after.possessor.host else None


ALLIES = (
    '\'allies=[{name="Tom", ego=13, rapid=true, stun=6, rec=1}, '
    '{name="Kit", ego=8, spd=1, bystander=true}]\''
)
FOES = '\'foes=[{name="Dog", stun=4, ego=30}, {name="Cultist", stun=9, rec=1, spd=1}]\''

EXORCISM = Playbook(
    scenes={
        "example": "",
        "strikes": "possessor.ocv=2 possessor.hurts=60 tactics.possessor=strike exorcist.spd=4 "
        "exorcist.ego=25 possessor.spd=2",
        "talents": "exorcist.believer=yes exorcist.faith_skill=12 exorcist.rapid=yes "
        "exorcist.equilibrium=yes exorcist.tenacity=2 exorcist.immunity=yes "
        "possessor.believer=yes possessor.tenacity=1 possessor.ego=28",
        "rulings": "rulings.order=dex rulings.defender_failure=adds rulings.lost_exchange=failure "
        "rulings.mind_control_rounding=down rulings.opening=initiated possessor.mind_control=50",
        "idle possessor": "tactics.possessor=act exorcist.ego=10 exorcist.overall_levels=0 "
        "possessor.equilibrium=yes rulings.defender_failure=adds",
        "best exorcist": "tactics.exorcist=best exorcist.escape=yes stakes.disengaged=-0.2 "
        "rulings.failed_disengage=free state.exorcist_tally=2 state.possessor_tally=3",
        "late": "state.exorcist_tally=7 state.possessor_tally=7 possessor.ego=23",
        "best play": "tactics.exorcist=best tactics.possessor=best possessor.ocv=1 "
        "exorcist.tactical=yes exorcist.spd=4 exorcist.ego=23",
        "blows": "possessor.ocv=4 possessor.damage=3 tactics.possessor=strike exorcist.stun=9 "
        "exorcist.rec=2 house.goal=5 house.drain_dice=1",
        "best with blows": "possessor.ocv=2 possessor.damage=2 exorcist.stun=5 exorcist.rec=1 "
        "tactics.exorcist=best tactics.possessor=best house.goal=4 exorcist.rapid=yes",
        "party": f"{ALLIES} house.goal=5 house.drain_dice=1 tactics.jumps=no possessor.ego=28 "
        "exorcist.rapid=yes",
        "party with blows": f"{ALLIES} possessor.ocv=4 possessor.damage=3 house.goal=4 "
        "tactics.possessor=strike exorcist.stun=7 exorcist.rec=1 house.drain_dice=1",
        "fight": f"{ALLIES} {FOES} possessor.host_stun=7 house.goal=5 house.drain_dice=1",
        "duel among foes": f"{FOES} house.goal=4 exorcist.rapid=yes tactics.possessor=best",
    },
    lines={
        "press": press,
        "fight": aimed("fight", is_open),
        "strike": aimed("strike"),
        "disengage": disengage,
        "jump": always("jump", "jump mind_control=30"),
        "disrupt": aimed("disrupt", lambda who, standing: standing.begun or not who.in_list),
        "hurt": hurt,
        "heal": heal,
        "abandon": aimed("abandon"),
        "join": join,
    },
    seldom=("abandon", "disengage", "join"),
    intended=exorcism_tactic,
    counted=lambda step: {"rolls": int(isinstance(step.move, Opposed))},
    secret_values={
        "possessor.drains": [[{"points": 7}]],
        "foes.1.drains": [[{"points": 7}]],
        "tactics.possessor": ["act", "best"],
        "stakes.failed": [-5],
    },
    evident=foes_standing,
    learned=who_is_freed,
)


# Possession


def attempt(scene):
    yield "attempt", True
    yield "attempt bonus=2 against=1", True
    yield "attempt at=Bo", bool(scene.others)


def fail(scene):
    yield "fail spell", True
    yield "fail save=horror at=Cy", bool(scene.others)


def throw_off(scene):
    for who in (scene.target, *scene.others):
        yield f'throw_off "{who.called}"', bool(who.possessed_by)


def who_was_tried(step):
    return [roll.by.called for roll in step.rolls]


PARTY = """'others=[{name="Bo", save=4, alignment="evil"}, {name="Cy", save=5}]'"""

POSSESSION = Playbook(
    scenes={
        "example": "",
        "long": "attempts=12 target.save=6 target.circumstances=warned",
        "rulings": "attempts=6 entity.bonus=2 target.hp=5 target.max_hp=24 target.illness=2 "
        "target.rituals=days target.failed_spells=1 target.save=8 rulings.natural_20=wins "
        "rulings.wounds_and_illness=worse rulings.softening=both",
        "party": f"attempts=8 {PARTY} surroundings=sanctuary tactics.entity=weakest "
        "entity.might=-2 entity.modifiers=eclipse:1 others.Bo.modifiers=amulet:3",
        "one body": f'attempts=5 {PARTY} "others.Cy.possessed_by=The Whisperer"',
    },
    lines={"attempt": attempt, "fail": fail, "throw_off": throw_off},
    seldom=("withdraw",),
    counted=growth("attempts"),
    fixed=("adjacent",),
    secret_values={"attempts": [20], "tactics.entity": ["target", "weakest"]},
    learned=who_was_tried,
)


# Purification


def describe(scene):
    for who in (scene.attacker, scene.possessed):
        yield f"describe who={who.side} text=Limping", bool(who.injuries)


def purification_tactic(system, scene):
    """U8."""
    state, tactics = scene.state, scene.tactics
    for verb, limit, injuries in (
        ("flee", tactics.attacker_flees_after, state.attacker_injuries),
        ("flee", tactics.possessed_flees_after, state.possessed_injuries),
        ("submit", tactics.possessed_submits_after, state.possessed_injuries),
    ):
        if limit and injuries >= limit:
            return verb
    return "exchange"


def who_landed_a_blow(step):
    return [roll.by.side for roll in step.rolls if roll.rule == "U4"]


PURIFICATION = Playbook(
    scenes={
        "example": "",
        "no pact": "attacker.pact=no rulings.effect_on=natural tactics.possessed_flees_after=3 "
        "attacker.modifiers=ambush:2 possessed.modifiers=daylight:-1",
        "tactics": "rulings.effect_on=any tactics.attacker_flees_after=3 "
        "tactics.possessed_submits_after=2",
    },
    lines={
        "flee": always("flee", "flee both"),
        "describe": describe,
        "judge": always(
            "judge lawful_bearer=yes for_its_sake=no", "judge lawful_bearer=no for_its_sake=yes"
        ),
    },
    seldom=("flee", "submit"),
    intended=purification_tactic,
    positions=4,  # an exchange can fall thousands of ways
    counted=growth("exchanges", "attacker_injuries", "possessed_injuries"),
    public_fields=("injuries", "dead", "purified"),
    secret_values={"tactics.possessed_flees_after": [1]},
    learned=who_landed_a_blow,
)


# Assuaging


def quote(name):
    return f'"{name}"'


def at_each(line, allowed):
    """The line for each victim. Nothing can be done to the dead."""
    return lambda scene: [
        (line.format(quote(victim.name)), not victim.dead and allowed(scene, victim))
        for victim in scene.victims
    ]


def in_reach(scene, victim):
    return victim.distance <= 5 * scene.selenim.core


def is_mortal(scene, victim):
    return victim.kind == "mortal"


def can_feed(scene, victim, rapacious=False):
    """A2, A3, A13 and A16."""
    place, now = scene.calendar.place, scene.calendar.now
    if victim.dead or victim.kind in ("ghost", "summoning"):
        return False
    if any(place.next_sunrise(tried) > now for tried in victim.tried.values()):
        return False
    if victim.solar_ka < victim.max_solar_ka and not rapacious:
        return False
    return victim.visible and in_reach(scene, victim)


def feed(scene):
    knows_spell = "rapacious_assuaging" in scene.selenim.spells
    for victim in scene.victims:
        yield f"feed {quote(victim.name)}", can_feed(scene, victim)
        yield (
            f"feed {quote(victim.name)} rapacious=yes",
            knows_spell and can_feed(scene, victim, True),
        )
    for one, other in zip(scene.victims, scene.victims[2:], strict=False):
        each_is_open = all(can_feed(scene, v) and is_mortal(scene, v) for v in (one, other))
        yield f'feed "{one.name},{other.name}"', each_is_open and one.emotion == other.emotion


def spend(scene):
    for points in (1, 5, 40):
        yield f"spend {points}", points <= scene.selenim.pool


def meet(scene):
    yield "meet Guest count=2 solar_ka=8 chawe=8 emotion=fear", True
    for victim in scene.victims[:1]:
        yield f"meet {quote(victim.name)}", False


def grade_of(step):
    """How a feeding went (A5, A6, A12)."""
    if step.after.selenim.khaiba > step.before.selenim.khaiba:
        return "fumble"
    if not all(is_mortal(step.before, victim) for victim in named(step.before, step.move)):
        return "failure"
    if any(roll.rule == "A7" for roll in step.rolls):  # only a critical rolls this die
        return "critical"
    return "success" if succeeded(step) else "failure"


def succeeded(step):
    """Whether the d100 was at or under her chance, if she needed one."""
    percentiles = [roll for roll in step.rolls if roll.rolled.die == Die(100)]
    return all(roll.rolled.total <= max(1, total(roll.target)) for roll in percentiles)


def named(scene, move):
    return [victim for victim in scene.victims if victim.name in move.victims]


def drained(step):
    def strength(scene):
        return sum(victim.solar_ka - victim.chawe_lost for victim in named(scene, step.move))

    return strength(step.before) - strength(step.after)


def feeding_figures(step):
    return {
        "drained": drained(step),
        "pool": step.after.selenim.pool,
        "black_moon": sum(victim.black_moon for victim in named(step.after, step.move)),
    }


def what_she_learns(step):
    match step.move.verb():
        case "feed":
            return grade_of(step), drained(step)
        case "sacrifice":
            return drained(step)
        case "dowse" if succeeded(step):
            (victim,) = named(step.after, step.move)
            is_clear = victim.emotion in step.after.selenim.traits
            return victim.emotion, victim.intensity if is_clear else None
    return None


SPELLS = "selenim.spells=rapacious_assuaging,create_living_dead,share_pool"
CHAWE = " ".join(f"victims.{number}.chawe={3 * number}" for number in range(1, 5))

ASSUAGING = Playbook(
    scenes={
        "example": "",
        "spells": f"{SPELLS} selenim.pool=28 victims.Odile.kind=selenim victims.Lodger.solar_ka=2",
        "khaiba": f"{SPELLS} selenim.in_khaiba=yes selenim.khaiba=30 selenim.pool=2 "
        "victims.Odile.kind=nephilim victims.Porter.black_moon=3 victims.Lodger.distance=90",
        "rulings": f"{CHAWE} selenim.con=9 rulings.pool=chawe rulings.drain=chawe "
        "rulings.willing=automatic rulings.criticals=twentieth rulings.distance=beyond_five "
        "victims.Porter.chawe_lost=1",
        "routine": "selenim.routine.spend=3 selenim.routine.tries=2 selenim.modifiers=omen:5",
    },
    lines={
        "feed": feed,
        "persuade": at_each("persuade {} emotion=fear", lambda scene, victim: True),
        "dowse": at_each("dowse {}", lambda scene, v: is_mortal(scene, v) and in_reach(scene, v)),
        "dream": at_each(
            "dream {} emotion=desire", lambda scene, v: v.dreaming and in_reach(scene, v)
        ),
        "spend": spend,
        "contaminate": at_each(
            "contaminate {} points=1", lambda scene, v: is_mortal(scene, v) and scene.selenim.pool
        ),
        "share": at_each(
            "share {} points=1", lambda scene, v: v.kind == "selenim" and scene.selenim.pool
        ),
        "sacrifice": at_each("sacrifice {} points=3 worshipper=12", is_mortal),
        "drain": at_each("drain {} points=2", lambda scene, victim: True),
        "meet": meet,
        "leave": lambda scene: [(f"leave {quote(victim.name)}", True) for victim in scene.victims],
    },
    seldom=("leave",),
    counted=feeding_figures,
    positions=6,
    outcome=grade_of,
    public_fields=("dead", "tried", "tried_today"),
    learned=what_she_learns,
)

PLAYBOOKS = {
    "assuaging": ASSUAGING,
    "exorcism": EXORCISM,
    "possession": POSSESSION,
    "purification": PURIFICATION,
}


def playbook(name):
    return PLAYBOOKS.get(name, Playbook())
