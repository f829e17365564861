"""The moves of Assuaging, and their arguments."""

from typing import Any, ClassVar

from vade.core.moves import Diceless, Move, Rolling
from vade.core.schema.fields import LONGEST_NAME, REQUIRED, field
from vade.systems.assuaging.fields import INTENSITIES, LARGEST_HERD, VICTIMS, Intensity, Kind


def _points(help: str) -> Any:
    return field(REQUIRED, "Points", help, low=1, high=800)


def _her_chance(label: str) -> Any:
    return field(None, label, "Her percent chance, if vade lacks it", low=0, high=500, rare=True)


def _restores() -> Any:
    return field(True, "It comes back", "Sundays restore the loss (A20)", rare=True)


class Aimed(Move):
    bare = "victims"
    aliases: ClassVar = {"victim": "victims", "name": "victims"}
    victims: tuple[str, ...] = field((), "Whom", names=VICTIMS)


class Feed(Rolling, Aimed):
    """Assuage on one victim, or on a group who feel the same emotion."""

    rule = "A7"
    rapacious: bool | None = field(None, "Rapacious", "By Rapacious Assuaging (A16)", rare=True)


class Persuade(Rolling, Aimed):
    """Stir a victim to an emotion, to a higher Intensity, or both."""

    rule = "A14"
    emotion: str | None = field(None, "Emotion", longest=LONGEST_NAME)
    intensity: int | None = field(
        None, "Intensity", INTENSITIES.split(";")[0], low=0, high=7, gm=True
    )
    skill: int | None = field(
        None, "Other skill", "In place of Persuasion", low=0, high=500, rare=True
    )
    persuasion: int | None = _her_chance("Persuasion")


class Dowse(Rolling, Aimed):
    """Perceive a mortal's emotion."""

    rule = "A15"
    casual_magic: int | None = _her_chance("Casual Magic")


class Dream(Rolling, Aimed):
    """Send an emotion to someone who is dreaming."""

    rule = "A15"
    emotion: str = field(REQUIRED, "Emotion", longest=LONGEST_NAME)
    casual_magic: int | None = _her_chance("Casual Magic")


class Spend(Diceless):
    """Pay for other magic from her Pool."""

    rule, bare = "A18", "points"
    points: int = _points("Black moon points")


class Contaminate(Diceless, Aimed):
    """Put points into a mortal, by Create Living Dead."""

    rule = "A18"
    points: int = _points("Black moon points")


class Share(Diceless, Aimed):
    """Give points to another Selenim."""

    rule = "A18"
    points: int = _points("Black moon points")


class Hibernate(Diceless):
    """She sleeps: no feeding, entropy or hunger."""

    rule = "A21"


class Wake(Diceless):
    """She wakes from hibernation."""

    rule = "A21"


class Sacrifice(Rolling, Aimed):
    """A worshipper offers her a victim's Solar-Ka in blood."""

    rule = "A17"
    points: int = _points("Solar-Ka")
    worshipper: int | None = field(
        None, "Worshipper's Solar-Ka", "Needed if the victim is unwilling", low=1, high=200
    )
    wakes: bool = field(False, "It wakes her", "From hibernation", rare=True)
    restores: bool = _restores()


class Drain(Diceless, Aimed):
    """Record a loss of Solar-Ka from any other cause."""

    rule = "A17"
    points: int = _points("Solar-Ka, from each")
    restores: bool = _restores()


class Fumble(Diceless):
    """Declare a magical fumble: her Khaiba total rises by 1."""

    rule = "A23"


class LeaveKhaiba(Move):
    """She comes back to herself, and 2d10 come off her Khaiba total."""

    rule = "A23"


class Meet(Diceless, Aimed):
    """Bring in a new victim, a crowd, or someone whom the campaign knows."""

    rule = "A1"
    victims: tuple[str, ...] = field(REQUIRED, "Name")
    solar_ka: int | None = field(None, "Solar-Ka", "Needed for someone new", low=1, high=200)
    count: int = field(1, "How many", "A crowd is numbered", low=1, high=LARGEST_HERD)
    emotion: str | None = field(None, "Emotion", longest=LONGEST_NAME)
    intensity: Intensity | None = field(None, "Intensity", INTENSITIES)
    distance: float | None = field(None, "Distance", "Metres", low=0, high=100_000)
    stranger: bool | None = field(None, "Stranger", rare=True)
    willing: bool | None = field(None, "Willing", rare=True)
    dreaming: bool | None = field(None, "Dreaming", rare=True)
    visible: bool | None = field(None, "Visible", rare=True)
    kind: Kind | None = field(None, "Kind", rare=True)
    max_solar_ka: int | None = field(None, "Full Solar-Ka", low=1, high=200, rare=True)
    black_moon: int | None = field(None, "Contamination", low=0, high=200, rare=True)
    chawe: int | None = field(None, "Ch'awe", low=0, high=400, rare=True)


class Leave(Diceless, Aimed):
    """Take victims out of the scene. They go on recovering."""

    rule = "A1"
