"""What is printed for the table: the rules on one page, and a character's rolls."""

from collections.abc import Iterator, Sequence

from vade.core.text import counted
from vade.core.time.calendar import Calendar
from vade.core.views.log import spelled, total
from vade.core.views.shapes import Fact, Grid
from vade.systems.exorcism.fields import Combatant, Contender
from vade.systems.exorcism.rules.drains import outstanding
from vade.systems.exorcism.rules.speed_chart import segments
from vade.systems.exorcism.rules.target_numbers import sheet_terms


def _phases(spd: int) -> str:
    return ", ".join(map(str, segments(spd)))


RULES_CARD = (
    Grid("The roll", (), [
        ("EGO Roll", "3d6 at or under 9 + EGO/5, plus skill levels and the GM's bonus."),
        ("Margin", "The target less the dice. A 3 never fails, and an 18 never succeeds."),
        ("Faith", "A Believer first rolls their faith skill. A success adds half its margin, "
         "rounded up and at least 1."),
        ("Mind Control", "Defending against a press, the possessor adds 1 for each "
         "{mind_control_step} points, {mind_control_rounding}."),
    ]),
    Grid("The exorcist's Phase", (), [
        ("Initiate", "Once for each point of SPD. From the first, you can do nothing else and "
         "are at half DCV."),
        ("Press", "An opposed roll. Here {opening}."),
        ("Disengage", "An opposed roll, with a penalty of {disengage_penalty}. Succeed with the "
         "better margin, and you are out unharmed. Here {failed_disengage}."),
        ("Recover", "After a disruption, you lose this Phase."),
    ]),
    Grid("The possessor's Phase", (), [
        ("Fight", "An opposed roll, once the contest is open. It is then at half DCV until its "
         "next Phase."),
        ("Strike", "3d6 against 11 + OCV - DCV. A hit that hurts disrupts."),
        ("Otherwise", "It acts as it likes, or tries to disengage."),
    ]),
    Grid("An opposed roll", ("If the mover", "Then"), [
        ("Fails", "Their tally falls by the margin, and the defender's rises by as much."),
        ("Succeeds", "Their tally rises by their margin less the defender's. Here "
         "{defender_failure}."),
        ("Is outdone", "That is a success with the smaller margin. Here {lost_exchange}."),
    ]),
    Grid("Getting hurt", (), [
        ("Disruption", "Damage or lost contact: the tally falls by {disruption}, and the next "
         "Phase is lost."),
        ("STUN", "A blow costs its dice less your defence. At 0 you are knocked out. You regain "
         "your REC as each Turn ends."),
    ]),
    Grid("The end", (), [
        ("Goal", "The first tally to reach {goal}, plus the opponent's Tenacity, wins."),
        ("Beaten", "The exorcist takes a {drain_dice}d6 Drain of EGO, which fades by 5 points a "
         "year. The possessor may jump into them."),
        ("Allies", "Each has Phases and a contest of their own. Anyone's win casts it out."),
    ]),
    Grid("Speed Chart: {order}", ("SPD", "Phases in Segments"), [
        (str(spd), _phases(spd)) for spd in range(1, 9)
    ]),
)  # fmt: skip


def rules_card(ruleset: object) -> Sequence[Grid]:
    return RULES_CARD


def worked_out(who: Combatant, ruleset: object, calendar: Calendar) -> Iterator[Fact]:
    if isinstance(who, Contender):
        terms = sheet_terms(who, calendar)
        yield Fact("EGO Roll", f"{total(terms)} or less ({spelled(terms)})")
    yield Fact("Phases in Segments", _phases(who.spd))
    if points := outstanding(who, calendar.place, calendar.now):
        yield Fact("Drained of", counted(points, "point"))
