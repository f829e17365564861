"""Points that move without a feeding: sacrifice, other losses, and her spells (A17, A18)."""

from collections.abc import Sequence

from vade.core.errors import IllegalMove, Missing
from vade.core.moves import this_move
from vade.core.phrases import Mention, Phrase, typed_or
from vade.core.table import Table
from vade.core.text import counted, fold
from vade.core.views.log import Term
from vade.core.views.visibility import GM_ONLY
from vade.systems.assuaging.fields import SELENIM, VICTIMS, Assuaging, Selenim, Victim
from vade.systems.assuaging.moves import Contaminate, LoseSolarKa, Sacrifice, Share
from vade.systems.assuaging.rules import herd, impressions, points
from vade.systems.assuaging.rules.obstacles import Obstacle
from vade.systems.assuaging.rules.percentile import SUCCESSES, Check, check, resistance


def sacrifice(scene: Assuaging, move: Sacrifice, table: Table) -> Assuaging:
    """Solar-Ka offered in blood reaches her Pool point for point, and may wake her (A17)."""
    victim = _one_mortal(scene, move.victims, "A17")
    if not victim.willing and not _worshipper_overcomes(scene, victim, move, table):
        table.tell("A17", Phrase("{} resists, and the sacrifice fails.", victim))
        return scene
    table.tell("A17", Phrase("{}'s blood is offered to {}.", victim, scene.selenim))
    bled = _after_loss(scene, victim, move, table)
    offered = victim.solar_ka - bled.solar_ka
    her, lost = points.filled(scene.selenim, offered, scene, scene.calendar.now)
    no_room = f" It has no room for the other {lost}." if lost else ""
    table.tell("A17", Phrase("{}'s Pool is now {}.{}", her, her.held, no_room), about=(SELENIM,))
    if move.restores:
        her = impressions.after_draining(scene, her, [victim], offered, were_whole=False)
    if her.hibernating and move.wakes:
        table.tell("A17", "The blood wakes her.", about=(SELENIM,))
        her = her.but(hibernating=False)
    elif her.hibernating:
        table.tell("A17", "It may wake her, if the GM says so.", about=(SELENIM,))
    return scene.but(selenim=her).with_victims(bled)


def _worshipper_overcomes(scene: Assuaging, victim: Victim, move: Sacrifice, table: Table) -> bool:
    """The worshipper rolls their Solar-Ka against an unwilling victim's (A17)."""
    if move.worshipper is None:
        what = typed_or("Solar-Ka as worshipper=N", "Solar-Ka")
        message = Phrase("{} is unwilling. Give the worshipper's {} (A17).", victim, what)
        raise Missing(message, field="worshipper", about=(victim.part,))
    label = f"for Solar-Ka {move.worshipper} against {victim.solar_ka}"
    terms = (Term(label, resistance(move.worshipper, victim.solar_ka)), this_move(move.bonus))
    worshipper = Mention(VICTIMS, "the worshipper")
    test = Check(worshipper, "to sacrifice", "A17", terms, scene.rulings.criticals)
    grade = check(test, table)
    table.rolled_for((victim.part,))
    return grade in SUCCESSES


def lose_solar_ka(scene: Assuaging, move: LoseSolarKa, table: Table) -> Assuaging:
    """Record a loss from any other cause, which gives her nothing (A17)."""
    victims = herd.living(scene, move.victims)
    return scene.with_victims(*(_after_loss(scene, victim, move, table) for victim in victims))


def _after_loss(
    scene: Assuaging, victim: Victim, move: Sacrifice | LoseSolarKa, table: Table
) -> Victim:
    """The loss may kill. If Sundays are not to restore it, their full Solar-Ka falls too (A17)."""
    lost = min(move.points, victim.solar_ka)
    if not move.restores:
        victim = victim.but(max_solar_ka=victim.full - lost)
    return points.less_solar_ka(victim, lost, scene.calendar.now, "A17", table)


def _check_cost(her: Selenim, cost: int) -> None:
    """Nothing takes more than she has (A18). This is asked first, as it gives no victim away."""
    if cost > her.held:
        message = f"Her Pool holds {her.held}, and nothing can take more than she has (A18)."
        raise IllegalMove(message, field="points", about=(SELENIM,))


def spend(scene: Assuaging, cost: int, table: Table) -> Assuaging:
    """She pays for magic from her Pool (A18)."""
    her = scene.selenim
    _check_cost(her, cost)
    her = points.with_pool(her, her.held - cost, scene.calendar.now)
    news = Phrase("{} spends {}, and her Pool is now {}.", her, counted(cost, "point"), her.held)
    table.tell("A18", news, about=(SELENIM,))
    return scene.but(selenim=her)


def contaminate(scene: Assuaging, move: Contaminate, table: Table) -> Assuaging:
    """She puts points into a mortal, by Create Living Dead (A18)."""
    _check_cost(scene.selenim, move.points)
    victim = _one_mortal(scene, move.victims, "A18")
    table.tell("A18", Phrase("{} casts Create Living Dead on {}.", scene.selenim, victim))
    scene = spend(scene, move.points, table)
    contaminated = points.contaminated([victim], move.points, scene.calendar.now, table)
    return scene.with_victims(*contaminated)


def share(scene: Assuaging, move: Share, table: Table) -> Assuaging:
    """She gives points to another Selenim, whose Pool rises if the campaign has one (A18)."""
    _check_cost(scene.selenim, move.points)
    other = _other_selenim(scene, move.victims, table)
    table.tell("A18", Phrase("{} shares her Pool with {}.", scene.selenim, other))
    scene = spend(scene, move.points, table)
    if isinstance(other, Selenim):
        table.refuse_dead(other.mention)
        her_rules = table.ruleset_of(other.called)
        other, lost = points.filled(other, move.points, her_rules, scene.calendar.now)
        table.keep(other)  # which tells of her new Pool (T6)
        if lost:
            news = Phrase("{}'s Pool has no room for {} of them.", other, lost)
            table.tell("A18", news, about=(GM_ONLY,))
    return scene


def _other_selenim(scene: Assuaging, names: Sequence[str], table: Table) -> Selenim | Victim:
    """The campaign's Selenim of this name, or else one who is among the scene's victims."""
    name = ", ".join(names)  # a name with a comma in it arrives in parts
    if not name and len(scene.victims) != 1:
        raise Missing("Say which Selenim she shares with.", field="victims")
    if fold(name) == fold(scene.selenim.called):
        raise IllegalMove("She can share only with another Selenim (A18).", field="victims")
    if known := table.recall(Selenim, name):
        return known
    victim = herd.one(scene, names)
    if victim.kind != "selenim":
        raise Obstacle("A18", "no Selenim", "so she cannot share with them").refusal(scene, victim)
    if known := table.recall(Selenim, victim.name):
        return known
    return victim


def _one_mortal(scene: Assuaging, names: Sequence[str], rule: str) -> Victim:
    victim = herd.one(scene, names)
    if victim.kind != "mortal":
        raise Obstacle(rule, "no mortal", "and this works only on mortals").refusal(scene, victim)
    return victim
