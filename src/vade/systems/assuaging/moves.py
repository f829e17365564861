"""The moves of Assuaging, and their arguments."""

from typing import ClassVar

from vade.core.moves import Diceless, Move, Rolling
from vade.core.schema.fields import LONGEST_NAME, REQUIRED, field, like
from vade.systems.assuaging.fields import (
    INTENSITY_GUIDE,
    INTENSITY_HELP,
    LARGEST_HERD,
    SELENIM,
    VICTIMS,
    Emotion,
    Intensity,
    Kind,
    Routine,
    Selenim,
    Skill,
    TimeOfDay,
    Victim,
)

MOST_POINTS = 800
SKILL_HELP = "Her percent chance, if vade lacks it"
D100_HINT = "The d100, from 1 to 100"
RESTORES_HELP = "Sundays restore the loss (A20)"


class Aimed(Move):
    """A move that names its victims."""

    bare = "victims"
    aliases: ClassVar = {"victim": "victims", "name": "victims"}
    victims: tuple[str, ...] = field((), "Whom", names=VICTIMS)


class AimedAtOne(Aimed):
    victims: tuple[str, ...] = field((), "Whom", names=VICTIMS, one=True)


class Feed(Rolling, Aimed):
    """Feed on one victim, or on a group who feel the same emotion."""

    rule = "A7"
    dice_hint = f"{D100_HINT}, then any dice for points. An unrated Intensity's d8 comes first"
    own_dice_hint = f"{D100_HINT}, then any dice for points"
    rapacious: bool | None = field(
        None, "Rapacious", "By the spell, which can kill (A16)", rare=True
    )


class Persuade(Rolling, AimedAtOne):
    """Stir a victim to an emotion, to a higher Intensity, or both."""

    rule, dice_hint = "A14", D100_HINT
    emotion: Emotion | None = like(Victim, "emotion")
    intensity: int | None = field(None, "Intensity", INTENSITY_GUIDE, low=0, high=7, gm=True)
    skill: Skill | None = field(None, "Other skill", "In place of Persuasion", rare=True)
    persuasion: int | None = like(Selenim, "persuasion", SKILL_HELP, rare=True)


class Dowse(Rolling, AimedAtOne):
    """Perceive a mortal's emotion."""

    rule, dice_hint = "A15", D100_HINT
    casual_magic: int | None = like(Selenim, "casual_magic", SKILL_HELP, rare=True)


class Dream(Rolling, AimedAtOne):
    """Send an emotion to someone who is dreaming."""

    rule, dice_hint = "A15", D100_HINT
    emotion: Emotion = field(REQUIRED, "Emotion", longest=LONGEST_NAME)
    casual_magic: int | None = like(Selenim, "casual_magic", SKILL_HELP, rare=True)


class Spend(Diceless):
    """Pay for other magic from her Pool."""

    rule, bare = "A18", "points"
    points: int = field(REQUIRED, "Points", "Black moon points", low=1, high=MOST_POINTS)


class Contaminate(Diceless, AimedAtOne):
    """Put points into a mortal, by Create Living Dead."""

    rule = "A18"
    points: int = field(REQUIRED, "Points", "Black moon points", low=1, high=MOST_POINTS)


class Share(Diceless, Aimed):
    """Give points to another Selenim."""

    rule = "A18"
    victims: tuple[str, ...] = field((), "With", names=VICTIMS, one=True, peers=SELENIM)
    points: int = field(REQUIRED, "Points", "Black moon points", low=1, high=MOST_POINTS)


class KeepRoutine(Diceless):
    """Say how she feeds herself as time passes. What is not given stays as it was."""

    rule = "A26"
    at: TimeOfDay | None = like(Routine, "at", "Local time, such as 22:00")
    feed_below: int | None = like(Routine, "feed_below", "She feeds while her Pool is under this")
    tries: int | None = like(Routine, "tries")
    spend: int | None = like(Routine, "spend", "Paid each Saturday")
    stop: bool = field(False, "End her routine", "She then feeds only in play")

    @classmethod
    def verb(cls) -> str:
        return "routine"


class Hibernate(Diceless):
    """She sleeps: no feeding, entropy or hunger."""

    rule = "A21"


class Wake(Diceless):
    """She wakes from hibernation."""

    rule = "A21"


class Sacrifice(Rolling, AimedAtOne):
    """A worshipper offers her a victim's Solar-Ka in blood."""

    rule, dice_hint = "A17", D100_HINT
    points: int = field(REQUIRED, "Points", "Solar-Ka", low=1, high=MOST_POINTS)
    worshipper: int | None = field(
        None, "Worshipper's Solar-Ka", "Needed if the victim is unwilling", low=1, high=200
    )
    wakes: bool = field(False, "It wakes her", "From hibernation", rare=True)
    restores: bool = field(True, "It comes back", RESTORES_HELP, rare=True)


class LoseSolarKa(Diceless, Aimed):
    """Record a loss of Solar-Ka from any other cause."""

    rule, caption = "A17", "Lose Solar-Ka"
    points: int = field(REQUIRED, "Points", "Solar-Ka, from each", low=1, high=MOST_POINTS)
    restores: bool = field(True, "It comes back", RESTORES_HELP, rare=True)

    @classmethod
    def verb(cls) -> str:
        return "drain"


class Fumble(Diceless):
    """Declare a magical fumble: her Khaiba total rises by 1."""

    rule, caption = "A23", "Magical fumble"


class LeaveKhaiba(Move):
    """She comes back to herself, and 2d10 come off her Khaiba total."""

    caption = "Leave Khaiba"
    rule, dice_hint = "A23", "The 2d10, as a total or as faces: 7+4"


class Meet(Diceless, Aimed):
    """Bring in a new victim, a crowd, or someone whom the campaign knows."""

    rule = "A1"
    victims: tuple[str, ...] = field(REQUIRED, "Name")
    solar_ka: int | None = field(None, "Solar-Ka", "Needed for someone new", low=1, high=200)
    count: int = field(1, "How many", "A crowd is numbered", low=1, high=LARGEST_HERD)
    emotion: Emotion | None = like(Victim, "emotion")
    intensity: Intensity | None = field(None, "Intensity", INTENSITY_HELP)
    distance: float | None = like(Victim, "distance", "Metres")
    stranger: bool | None = like(Victim, "stranger", rare=True)
    willing: bool | None = like(Victim, "willing", rare=True)
    dreaming: bool | None = like(Victim, "dreaming", rare=True)
    visible: bool | None = like(Victim, "visible", rare=True)
    kind: Kind | None = like(Victim, "kind", rare=True)
    max_solar_ka: int | None = field(None, "Full Solar-Ka", low=1, high=200, rare=True)
    black_moon: int | None = like(Victim, "black_moon", rare=True)
    chawe: int | None = like(Victim, "chawe", rare=True)


class Leave(Diceless, Aimed):
    """Take victims out of the scene. They go on recovering."""

    rule = "A1"


class UseHerd(Diceless):
    """Have her routine feed on this scene's victims, in place of another scene's."""

    rule, caption = "A26", "Use this scene's herd"


HER_MOVES: tuple[type[Move], ...] = (
    Feed, Persuade, Dowse, Dream, Spend, Contaminate, Share, KeepRoutine, Hibernate,
)  # fmt: skip
GMS_MOVES: tuple[type[Move], ...] = (
    Wake, Meet, Leave, UseHerd, Sacrifice, LoseSolarKa, Fumble, LeaveKhaiba,
)  # fmt: skip
