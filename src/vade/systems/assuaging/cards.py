"""What is printed for the table: the rules on one page, and a Selenim's limits."""

from collections.abc import Iterator, Sequence

from vade.core.time.calendar import Calendar
from vade.core.views.shapes import Fact, Grid
from vade.systems.assuaging.fields import Ruleset, Selenim, Victim
from vade.systems.assuaging.rules.points import most_pool

RULES_CARD = (
    Grid("Whom she can feed on", (), [
        ("In reach", "A mortal in her sight, within {range_per_core} metres for each point of "
         "her Core."),
        ("Once a day", "One try at each, from sunrise to sunrise. None at a victim who is still "
         "recovering."),
        ("A group", "If they share an emotion: one roll against the highest Solar-Ka, for "
         "1d{group_die} more points."),
    ]),
    Grid("Her chance", (), [
        ("Base", "50, plus 5 for each point of Core above the victim's Solar-Ka, or less 5 for "
         "each below."),
        ("Willing", "Instead, {willing}."),
        ("Trait", "Add her trait in the emotion."),
        ("Stranger", "Less {stranger_penalty}."),
        ("Distance", "Beyond {free_distance} metres, less 1 for {distance}."),
    ]),
    Grid("The d100", (), [
        ("Critical", "Up to {criticals}: she drains the Intensity and 1d{critical_die} more."),
        ("Success", "Her chance or less: she drains the Intensity, in {drain}."),
        ("Fumble", "From 96 with a chance of up to 20, and one higher for each further 20; "
         "always 100. The Intensity goes from her Pool into the victim."),
    ]),
    Grid("Intensity: chosen, or 1d8-1", (), [
        ("0", "A coma"),
        ("1-2", "Deep sleep, or a bad film"),
        ("3", "Dreaming, or desire"),
        ("4-5", "Winning the lottery"),
        ("5-7", "A zealot before a miracle"),
    ]),
    Grid("Her Pool", (), [
        ("Limits", "It holds {pool_multiple} times {pool}. A victim keeps at least 1 Solar-Ka."),
        ("Overflow", "What does not fit contaminates the victim."),
        ("Hunger", "Each hour awake with an empty Pool adds 1 to her Khaiba total, and a d100 at "
         "or under it puts her in Khaiba. A magical fumble adds 1 too."),
    ]),
    Grid("Her arts", (), [
        ("Persuade", "Persuasion plus her trait, to stir an emotion or raise its Intensity."),
        ("Dowse", "Casual Magic, to perceive the emotion of a mortal in reach."),
        ("Dream", "Casual Magic plus her trait, to give a dreamer an emotion."),
    ]),
    Grid("As time passes", (), [
        ("Sunday", "Each recovering victim regains {weekly_recovery} Solar-Ka."),
        ("Full moon", "Entropy takes 1d{entropy_die}, unless she is sheltered or hibernating. "
         "Here {entropy}."),
        ("Each year", "Contamination fades by 1d4."),
    ]),
)  # fmt: skip
FEEDING_ON_CHAWE = Grid("Since feeding takes Ch'awe", (), [
    ("Victims", "They can give all that they have, and regain 1 an hour."),
    ("Entropy", "In place of the full moon's die: 1 each midnight, or 2 at a full or new moon."),
])  # fmt: skip


def rules_card(ruleset: Ruleset) -> Sequence[Grid]:
    return (*RULES_CARD, FEEDING_ON_CHAWE) if ruleset.rulings.drain == "chawe" else RULES_CARD


def worked_out(who: Selenim | Victim, ruleset: Ruleset, calendar: Calendar) -> Iterator[Fact]:
    if isinstance(who, Selenim):
        yield Fact("Her Pool holds", str(most_pool(who, ruleset)))
        yield Fact("Her reach", f"{who.reach(ruleset.house)} metres")
        yield Fact("Khaiba total", f"{who.khaiba}, in Khaiba" if who.in_khaiba else str(who.khaiba))
