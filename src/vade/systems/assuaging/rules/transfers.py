"""Points that move without a feeding: sacrifice, other drains, and her spells (A17, A18)."""

from vade.core.errors import IllegalMove, Missing
from vade.core.moves import this_move
from vade.core.phrases import Mention
from vade.core.table import Table
from vade.core.text import fold
from vade.core.views.log import Term
from vade.systems.assuaging.fields import SELENIM, VICTIMS, Assuaging, Selenim, Victim
from vade.systems.assuaging.moves import Contaminate, Drain, Sacrifice, Share, Spend
from vade.systems.assuaging.rules import herd, points
from vade.systems.assuaging.rules.percentile import GOOD, Check, check, resistance


def _bled(scene: Assuaging, victim: Victim, move: Sacrifice | Drain, table: Table) -> Victim:
    lost = min(move.points, victim.solar_ka)
    if not move.restores:
        victim = victim.but(max_solar_ka=victim.full - lost)
    return points.weakened(victim, lost, scene.calendar.now, "A17", table)


def drain(scene: Assuaging, move: Drain, table: Table) -> Assuaging:
    return scene.with_victims(
        *(_bled(scene, v, move, table) for v in herd.living(scene, move.victims))
    )


def sacrifice(scene: Assuaging, move: Sacrifice, table: Table) -> Assuaging:
    victim = _mortal(scene, move, "A17")
    if not (victim.willing or _overcome(scene, victim, move, table)):
        table.tell("A17", f"{victim.name} resists, and the sacrifice fails.")
        return scene
    table.tell("A17", f"{victim.name}'s blood is offered to {scene.selenim.called}.")
    bled = _bled(scene, victim, move, table)
    her = _given(scene, scene.selenim, victim.solar_ka - bled.solar_ka, "A17", table)
    if her.hibernating:
        news = "The blood wakes her." if move.wakes else "It may wake her, if the GM says so: wake."
        table.tell("A17", news, about=(SELENIM,))
    return scene.but(selenim=her.but(hibernating=her.hibernating and not move.wakes)).with_victims(
        bled
    )


def _overcome(scene: Assuaging, victim: Victim, move: Sacrifice, table: Table) -> bool:
    if move.worshipper is None:
        message = (
            f"{victim.name} is unwilling. Give the worshipper's Solar-Ka as worshipper=N (A17)."
        )
        raise Missing(message, field="worshipper", about=(VICTIMS,))
    label = f"for Solar-Ka {move.worshipper} against {victim.solar_ka}"
    terms = Term(label, resistance(move.worshipper, victim.solar_ka)), this_move(move.bonus)
    by = Mention(VICTIMS, "the worshipper")
    return check(Check(by, "to sacrifice", "A17", terms, scene.rulings.criticals), table) in GOOD


def _mortal(scene: Assuaging, move: Sacrifice | Contaminate, rule: str) -> Victim:
    victim = herd.one(scene, move.victims)
    if victim.kind != "mortal":
        raise herd.Bar(rule, "no mortal, and this works only on mortals").refusal(scene, victim)
    return victim


def _given(scene: Assuaging, her: Selenim, amount: int, rule: str, table: Table) -> Selenim:
    her, lost = points.filled(her, amount, scene.rulings, scene.calendar.now)
    news = f" It has no room for the other {lost}." if lost else ""
    # Another Selenim's Pool is no more the players' to know than a victim's figures.
    about = SELENIM if her.name == scene.selenim.name else VICTIMS
    table.tell(rule, f"{her.called}'s Pool is now {her.held}.{news}", about=(about,))
    return her


def spend(scene: Assuaging, move: Spend | Contaminate | Share, table: Table) -> Assuaging:
    her = scene.selenim
    if move.points > her.held:
        message = f"Her Pool holds {her.held}, and nothing can take more than she has (A18)."
        raise IllegalMove(message, field="points", about=(SELENIM,))
    her = points.with_pool(her, her.held - move.points, scene.calendar.now)
    table.tell(
        "A18", f"{her.called} spends {move.points}, and her Pool is {her.held}.", about=(SELENIM,)
    )
    return scene.but(selenim=her)


def contaminate(scene: Assuaging, move: Contaminate, table: Table) -> Assuaging:
    victim = _mortal(scene, move, "A18")
    table.tell("A18", f"{scene.selenim.called} casts Create Living Dead on {victim.name}.")
    scene = spend(scene, move, table)
    return scene.with_victims(
        *points.contaminated([victim], move.points, scene.calendar.now, table)
    )


def share(scene: Assuaging, move: Share, table: Table) -> Assuaging:
    name = ", ".join(move.victims)
    if name and fold(name) == fold(scene.selenim.called):
        raise IllegalMove("She can share only with another Selenim (A18).", field="victims")
    if not (other := table.recall(Selenim, name)):
        victim = herd.one(scene, move.victims)
        if victim.kind != "selenim":
            raise herd.Bar("A18", "no Selenim, so she cannot share with them").refusal(
                scene, victim
            )
        name, other = victim.name, table.recall(Selenim, victim.name)
    table.tell(
        "A18", f"{scene.selenim.called} shares her Pool with {other.called if other else name}."
    )
    scene = spend(scene, move, table)
    if other:
        table.keep(_given(scene, other, move.points, "A18", table))
    return scene
