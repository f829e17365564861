"""What follows when a contest ends: a win, a Drain and a jump, or one fewer (X15, X16, X23)."""

from vade.core.dice.rolls import Die
from vade.core.phrases import Mention, Phrase
from vade.core.schema.fields import specs
from vade.core.table import Table
from vade.core.views.visibility import possession_of
from vade.systems.exorcism.fields import (
    EXORCIST,
    MOST_DRAINS,
    POSSESSOR,
    Drain,
    Exorcism,
    Exorcist,
    Out,
    Outcome,
    Possessor,
)
from vade.systems.exorcism.rules import party
from vade.systems.exorcism.rules.contest import ending
from vade.systems.exorcism.rules.drains import ego
from vade.systems.exorcism.rules.party import Member
from vade.systems.exorcism.rules.speed_chart import moved_on
from vade.systems.exorcism.rules.stun import stun_of

OF_THE_HOST = ("host_stun", "host_rec", "host_stun_lost")


def ending_of(scene: Exorcism, theirs: Member) -> Outcome | None:
    """How their tallies or their STUN have ended this member's part, if they have."""
    by_contest = ending(party.rules_of(scene, theirs), theirs.contest)
    return by_contest or stun_of(theirs.who).ending(theirs.who.stun_lost)


def concluded(scene: Exorcism, table: Table, changed: Member | None = None) -> Exorcism:
    """The scene with this member in it, all that follows from any ending, and the next Phase."""
    if changed:
        scene = party.with_member(scene, changed)
        scene = _ended(scene, changed, table)
    # A `set`, or a change to a sheet in another scene, may have ended other contests too.
    for theirs in party.members(scene):
        if not (theirs.out or scene.state.outcome or scene.state.awaits_choice):
            if ending_of(scene, theirs) == "knocked_out":  # a move tells of its own blow
                table.tell("X24", Phrase("{} is knocked out.", theirs.who), kind="ending")
            scene = _ended(scene, theirs, table)
    return moved_on(scene, table)


def _ended(scene: Exorcism, theirs: Member, table: Table) -> Exorcism:
    outcome = ending_of(scene, theirs)
    if outcome is None:
        return scene
    if outcome == "exorcised":
        return _cast_out(scene, theirs, table)
    if outcome == "failed":
        return _failed(scene, theirs, table)
    return _gone_out(scene, theirs, outcome)


def _gone_out(scene: Exorcism, theirs: Member, how: Out) -> Exorcism:
    """The scene goes on until every exorcist is out, and ends as the last of them did (X23)."""
    scene = party.with_member(scene, theirs._replace(out=how))
    return scene if party.exorcising(scene) else scene.with_state(outcome=how)


def _cast_out(scene: Exorcism, winner: Member, table: Table) -> Exorcism:
    news = Phrase("{} wins: {} is cast out.", winner.who, scene.possessor)
    table.tell("X15", news, kind="ending")
    scene = _host_freed(scene, table)
    possessor = scene.possessor.but(times_cast_out=scene.possessor.times_cast_out + 1)
    return scene.but(possessor=possessor).with_state(outcome="exorcised")


def _failed(scene: Exorcism, beaten: Member, table: Table) -> Exorcism:
    """A beaten exorcist at once takes a Drain, and the possessor may have a choice (X16)."""
    exorcist, possessor = beaten.who, scene.possessor
    if len(party.exorcising(scene)) > 1:
        news = Phrase("{} beats {}, who is out.", possessor, exorcist)
    else:
        news = Phrase("{} wins: the exorcism has failed.", possessor)
    table.tell("X15", news, kind="ending")
    points = table.roll(Die(6, scene.house.drain_dice), exorcist.roller, "for the Drain", "X16")
    drained = _drained(scene, exorcist, points, table)
    scene = _gone_out(scene, beaten._replace(who=drained), "failed")
    scene = scene.with_state(beaten=beaten.key, drain=points, jumped=None)
    if bar := bar_to_jump(exorcist, possessor):
        news, about = bar
        table.tell("X16", news, about=about)
        return stay(scene, table)
    return scene


def _drained(scene: Exorcism, exorcist: Exorcist, points: int, table: Table) -> Exorcist:
    drains = (*exorcist.drains, Drain(points=points, date=scene.calendar.now))
    drained = exorcist.but(drains=drains[-MOST_DRAINS:])  # or the record could not be read back
    was, now = ego(exorcist, scene.calendar), ego(drained, scene.calendar)
    table.tell(
        "X17",
        Phrase("{} is drained of {} points: EGO falls from {} to {}.", exorcist, points, was, now),
        about=(exorcist.part,),
        otherwise=Phrase("{} is drained of EGO.", exorcist),
    )
    return drained


def bar_to_jump(exorcist: Exorcist, possessor: Possessor) -> tuple[Phrase, tuple[str, ...]] | None:
    """Why it cannot take this exorcist as its host, and whose secrets that tells (X16)."""
    if not possessor.can_jump:
        return Phrase("{} has no power to change host.", possessor), (POSSESSOR,)
    if exorcist.immunity and possessor.power == "possession":
        return Phrase("{}'s Possession Immunity bars a jump.", exorcist), (exorcist.part, POSSESSOR)
    return None


def stay(scene: Exorcism, table: Table) -> Exorcism:
    table.tell("X16", Phrase("{} stays in its host.", scene.possessor), kind="ending")
    return scene.with_state(jumped=False)


def jump(scene: Exorcism, mind_control: int | None, table: Table) -> Exorcism:
    """The possessor takes the beaten exorcist, which ends the scene for everyone (X16, X23)."""
    scene = _host_freed(scene, table)
    beaten, possessor = party.member(scene, scene.state.beaten), scene.possessor
    news = Phrase("{} leaves its host and possesses {}.", possessor, beaten.who)
    table.tell("X16", news, kind="ending")
    if mind_control is None:
        mind_control = possessor.mind_control
        news = Phrase("No new Mind Control effect was given, so it stays at {}.", mind_control)
    else:
        news = Phrase("Its Mind Control effect on the new host is {}.", mind_control)
    table.tell("X16", news, about=(POSSESSOR,))
    new_body = {key: specs(Possessor)[key].default for key in OF_THE_HOST}
    possessor = possessor.but(host=beaten.who.called, mind_control=mind_control, **new_body)
    return scene.but(possessor=possessor).with_state(jumped=True, outcome="failed")


def abandon(scene: Exorcism, theirs: Member, table: Table) -> Exorcism:
    table.tell("X15", Phrase("{} abandons the exorcism.", theirs.who), kind="ending")
    return moved_on(_gone_out(scene, theirs, "abandoned"), table)


def _host_freed(scene: Exorcism, table: Table) -> Exorcism:
    """The possessor leaves its host, whom others may still hold (T7)."""
    if name := scene.possessor.host:
        news = Phrase("{} is free of {}.", Mention(EXORCIST, name, named=True), scene.possessor)
        table.tell("T7", news, about=(possession_of(name),))
    return scene.but(possessor=scene.possessor.but(host=None))
