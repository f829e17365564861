"""What follows when a contest ends: the possessor cast out, or a Drain and a jump (X15, X16)."""

from vade.core.phrases import Mention, Phrase
from vade.core.table import Table
from vade.core.text import fold
from vade.systems.exorcism.fields import EXORCIST, MOST_DRAINS, POSSESSOR, Drain, Exorcism, Exorcist
from vade.systems.exorcism.rules.contest import Contest, ending
from vade.systems.exorcism.rules.drains import ego
from vade.systems.exorcism.rules.in_scene import rules_of, with_contest
from vade.systems.exorcism.rules.rolls import THREE_D6


def concluded(scene: Exorcism, contest: Contest, table: Table) -> Exorcism:
    """The scene with this contest in it, and with all that follows if the contest has ended."""
    scene = scene.but(state=with_contest(scene.state, contest))
    outcome = ending(rules_of(scene), contest)
    if outcome == "exorcised":
        news = Phrase("{} wins: {} is cast out.", scene.exorcist, scene.possessor)
        table.tell("X15", news, kind="ending")
        scene = _host_freed(scene, table)
    elif outcome == "failed":
        news = Phrase("{} wins: the exorcism has failed.", scene.possessor)
        table.tell("X15", news, kind="ending")
        scene = _drained(scene, table)
        if not _may_jump(scene, table):
            scene = stay(scene, table)
    return scene.with_state(outcome=outcome)


def _drained(scene: Exorcism, table: Table) -> Exorcism:
    """A beaten exorcist at once takes a Drain of 3d6 (X16)."""
    exorcist = scene.exorcist
    points = table.roll(THREE_D6, exorcist.roller, "for the Drain", "X16")
    drains = (*exorcist.drains, Drain(points=points, date=scene.calendar.now))
    drained = exorcist.but(drains=drains[-MOST_DRAINS:])  # or the record could not be read back
    was, now = ego(exorcist, scene.calendar), ego(drained, scene.calendar)
    table.tell(
        "X17",
        Phrase("{} is drained of {} points: EGO falls from {} to {}.", exorcist, points, was, now),
        about=(EXORCIST,),
        otherwise=Phrase("{} is drained of EGO.", exorcist),
    )
    return scene.but(exorcist=drained).with_state(drain=points)


def _may_jump(scene: Exorcism, table: Table) -> bool:
    """Whether the possessor has the choice of taking the exorcist as its host (X16)."""
    exorcist, possessor = scene.exorcist, scene.possessor
    if not possessor.can_jump:
        table.tell("X16", Phrase("{} has no power to change host.", possessor), about=(POSSESSOR,))
        return False
    if exorcist.immunity and possessor.power == "possession":
        news = Phrase("{}'s Possession Immunity bars a jump.", exorcist)
        table.tell("X16", news, about=(EXORCIST, POSSESSOR))
        return False
    return True


def stay(scene: Exorcism, table: Table) -> Exorcism:
    table.tell("X16", Phrase("{} stays in its host.", scene.possessor), kind="ending")
    return scene.with_state(jumped=False)


def jump(scene: Exorcism, table: Table) -> Exorcism:
    scene = _host_freed(scene, table)
    exorcist, possessor = scene.exorcist, scene.possessor
    news = Phrase("{} leaves its host and possesses {}.", possessor, exorcist)
    table.tell("X16", news, kind="ending")
    return scene.but(
        exorcist=exorcist.but(possessed_by=possessor.called),
        possessor=possessor.but(host=exorcist.called),
    ).with_state(jumped=True)


def abandon(scene: Exorcism, table: Table) -> Exorcism:
    table.tell("X15", Phrase("{} abandons the exorcism.", scene.exorcist), kind="ending")
    return scene.with_state(outcome="abandoned")


def _host_freed(scene: Exorcism, table: Table) -> Exorcism:
    """The possessor leaves its host, who may be an earlier exorcist (T7)."""
    if name := scene.possessor.host:
        table.tell("T7", Phrase("{} is free.", Mention(EXORCIST, name, named=True)))
        if fold(name) == fold(scene.exorcist.name or ""):
            scene = scene.but(exorcist=scene.exorcist.but(possessed_by=None))
        elif host := table.recall(Exorcist, name):
            table.keep(host.but(possessed_by=None))
    return scene.but(possessor=scene.possessor.but(host=None))
