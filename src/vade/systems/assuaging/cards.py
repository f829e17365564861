"""What is printed for the table: the rules on one page, and a Selenim's limits."""

from collections.abc import Iterator

from vade.core.time.calendar import Calendar
from vade.core.views.shapes import Fact, Grid
from vade.systems.assuaging.fields import AssuagingRulings, Selenim, Victim
from vade.systems.assuaging.rules.points import most_pool

RULES_CARD = (
    Grid("Whom she can feed on", (), [
        ("In reach", "A mortal in her sight, within 5 metres for each point of her Core."),
        ("Once a day", "One try at each, from sunrise to sunrise. None at a victim who is still "
         "recovering."),
        ("A group", "If they share an emotion: one roll against the highest Solar-Ka, for 1d6 "
         "more points."),
    ]),
    Grid("Her chance", (), [
        ("Base", "50, plus 5 for each point of Core above the victim's Solar-Ka, or less 5 for "
         "each below."),
        ("Willing", "Core x 5 instead."),
        ("Trait", "Add her trait in the emotion."),
        ("Stranger", "-20."),
        ("Distance", "Beyond 5 metres, -1 for every metre of the whole distance."),
    ]),
    Grid("The d100", (), [
        ("Critical", "A tenth of her chance or less: she drains the Intensity and 1d6 more."),
        ("Success", "Her chance or less: she drains the Intensity."),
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
        ("Limits", "It holds twice her Core. A victim keeps at least 1 Solar-Ka."),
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
        ("Sunday", "Each recovering victim regains 1 Solar-Ka."),
        ("Full moon", "She loses 1d3 from her Pool, unless sheltered or hibernating."),
        ("Each year", "Contamination fades by 1d4."),
    ]),
)  # fmt: skip


def worked_out(
    who: Selenim | Victim, rulings: AssuagingRulings, calendar: Calendar
) -> Iterator[Fact]:
    if isinstance(who, Selenim):
        yield Fact("Her Pool holds", str(most_pool(who, rulings)))
        yield Fact("Her reach", f"{who.reach} metres")
        yield Fact("Khaiba total", f"{who.khaiba}, in Khaiba" if who.in_khaiba else str(who.khaiba))
