"""The fields of a Selenim and her herd."""

from datetime import time
from math import ceil
from typing import Annotated, Any, Literal, Protocol

from pydantic import AfterValidator, Field

from vade.core.modifiers import Modifiers, modifiers_field
from vade.core.rulesets import HouseNumbers, ruling
from vade.core.scene import Character, Mortal, Rulings, Scene, lasting_field
from vade.core.schema.fields import LONGEST_NAME, REQUIRED, Model, Named, field
from vade.core.text import fold, quoted
from vade.core.time.calendar import Moment
from vade.core.time.dates import read_time

SELENIM, VICTIMS = "selenim", "victims"
LARGEST_HERD = 1000
LARGEST_POOL = 1600  # that any figures and house numbers allow
Kind = Literal["mortal", "nephilim", "selenim", "ar_kaim", "ghost", "summoning"]
Spell = Literal["rapacious_assuaging", "create_living_dead", "share_pool"]
Intensity = Annotated[int, Field(ge=0, le=7)] | Literal["random"]
Rating = Annotated[int, Field(ge=0, le=200)]
Skill = Annotated[int, Field(ge=0, le=500)]  # a percent chance
Chawe = Annotated[int, Field(ge=0, le=400)]
Pool = Annotated[int, Field(ge=0, le=LARGEST_POOL)]
Total = Annotated[int, Field(ge=0, le=10**6)]
INTENSITY_GUIDE = (
    "0 a coma, 1-2 deep sleep or a bad film, 3 dreaming or amorous, 4-5 a lottery win, "
    "5-7 a zealot before a miracle (A1)"
)
INTENSITY_HELP = f"{INTENSITY_GUIDE}; random is 1d8-1"
STOPS = ".,;:!… "  # what people leave after a word


def _without_stop(word: str) -> str:
    """`fear.` is fear, or it would match no trait."""
    return word.rstrip(STOPS) or word


Emotion = Annotated[str, AfterValidator(_without_stop)]


def _time_of_day(text: str) -> str:
    if not (clock := read_time(text)):
        raise ValueError(f"{quoted(text)} is no time of day. Give one such as 22:00 or 10pm.")
    return f"{clock:%H:%M}"


TimeOfDay = Annotated[str, AfterValidator(_time_of_day)]


def _since(label: str, rule: str, says: tuple[str, str]) -> Any:
    return lasting_field(None, label, f"The scene's start if not given ({rule})", says=says)


class Routine(Model):
    """Her standing orders, for the nights that an advance passes over (A26)."""

    at: TimeOfDay = field("22:00", "Each night at", "Local time, such as 22:00")
    feed_below: int | None = field(
        None,
        "Feeds below",
        "She feeds while her Pool is under this; her Core if not given",
        low=0,
        high=LARGEST_POOL + 1,
    )
    tries: int = field(1, "Tries a night", "Victims that she tries in a night", low=1, high=20)
    spend: int = field(
        0, "Weekly spend", "Points paid each Saturday, or all she has", low=0, high=800
    )

    @property
    def clock(self) -> time:
        return time.fromisoformat(self.at)


class Impression(Model):
    """What she herself knows of a victim. Her player may see it, and it may be out of date (T9)."""

    victim: str = field(REQUIRED, "Victim", longest=LONGEST_NAME, names=VICTIMS)
    whole_by: Moment | None = field(None, "Recovered from her by")
    in_group: Moment | None = field(None, "Fed on in a group on")  # so `whole_by` is only a limit
    sensed: Moment | None = field(None, "Emotion last known on")
    emotion: str | None = field(None, "Emotion", longest=LONGEST_NAME)
    intensity: int | None = field(None, "Intensity", low=0, high=7)


class Selenim(Mortal):
    side, unnamed = SELENIM, "the Selenim"
    core: int = field(REQUIRED, "Core", "Her Black Moon Core", low=1, high=200)
    pool: Pool | None = field(
        None, "Pool", "Black moon points held; her Core if not given", lasting=True
    )
    traits: Annotated[dict[str, Rating], AfterValidator(Named)] = field(
        Named(), "Emotional Traits", "Such as fear:12, desire:5", longest=100
    )
    persuasion: Skill | None = field(
        None, "Persuasion", "Her percent chance, with Meta-Charisma (A14)", rare=True
    )
    casual_magic: Skill | None = field(None, "Casual Magic", "Her percent chance (A15)", rare=True)
    modifiers: Modifiers = modifiers_field()
    routine: Routine | None = field(
        None, "Routine", "How she feeds as time passes (A26)", rare=True
    )
    spells: tuple[Spell, ...] = field((), "Spells", "Those that she knows (A16, A18)", rare=True)
    sheltered: bool = field(
        False,
        "Sheltered",
        "In a Plexus or Nexus: no entropy (A21)",
        rare=True,
        says=("leaves her shelter", "is sheltered"),
    )
    hibernating: bool = field(
        False,
        "Hibernating",
        "No feeding, entropy or hunger",
        rare=True,
        says=("is awake", "is hibernating"),
    )
    con: int | None = field(None, "CON", "For a Ch'awe Pool (A24)", low=1, high=200, rare=True)
    meta_modifier: int = field(
        0, "Meta modifier", "For a Ch'awe Pool (A24)", low=-200, high=200, rare=True
    )
    khaiba: Total = lasting_field(0, "Khaiba", "Her total (A23)")
    in_khaiba: bool = lasting_field(
        False, "In Khaiba", "Until the GM ends it (A23)", says=("is out of Khaiba", "is in Khaiba")
    )
    hungry_since: Moment | None = _since(
        "Pool empty since", "A23", says=("no longer hungers", "has hungered since {}")
    )
    stolen_memories: Total = lasting_field(
        0, "Stolen memories", "One for each rapacious drain (A16)"
    )
    impressions: tuple[Impression, ...] = field(
        (), "What she knows of her victims", longest=LARGEST_HERD, hidden=True, lasting=True
    )

    @property
    def held(self) -> int:
        """The points in her Pool, which is None only until a scene fills it in."""
        return self.pool or 0

    def reach(self, house: "House") -> int:
        """How many metres away she can feed, dowse or send a dream (A2)."""
        return self.core * house.range_per_core

    def trait(self, emotion: str | None) -> int:
        """Her rating in an emotion, which is 0 if it is not listed."""
        wanted = fold(emotion or "")
        for name, rating in self.traits.items():
            if fold(name) == wanted:
                return rating
        return 0


class Victim(Character):
    side, in_list = VICTIMS, True
    name: str = field(REQUIRED, "Name", "Unique", longest=LONGEST_NAME)
    solar_ka: Rating = field(
        REQUIRED, "Solar-Ka", "Current; 0 only in death", lasting=True, along="max_solar_ka"
    )
    max_solar_ka: Rating | None = lasting_field(
        None, "Full Solar-Ka", "Below it they are recovering"
    )
    emotion: Emotion | None = field(None, "Emotion", "Any name", longest=LONGEST_NAME)
    intensity: Intensity = field("random", "Intensity", INTENSITY_HELP)
    distance: float = field(
        0.0, "Distance", "Metres, rounded up", low=0, high=100_000, situation=True
    )
    visible: bool = field(
        True, "Visible", "She must see them to feed (A2)", rare=True, situation=True
    )
    stranger: bool = field(False, "Stranger", "A complete stranger is harder (A4)", situation=True)
    willing: bool = field(False, "Willing", "Aware and willing (A5)", situation=True)
    dreaming: bool = field(False, "Dreaming", "Asleep or drugged (A15)", rare=True)
    kind: Kind = field("mortal", "Kind", "Only mortals yield anything (A12, A13)", rare=True)
    black_moon: Rating = lasting_field(0, "Contamination", "Black moon points held (A10)")
    contaminated_since: Moment | None = _since(
        "Contaminated since",
        "A22",
        says=("is no longer contaminated", "has been contaminated since {}"),
    )
    chawe: Chawe | None = field(None, "Ch'awe", "In full, if feeding takes it (A25)", rare=True)
    chawe_lost: Chawe = lasting_field(0, "Ch'awe lost", "To feeding; 1 comes back each hour (A25)")
    short_since: Moment | None = _since(
        "Short of Ch'awe since",
        "A25",
        says=("is no longer short of Ch'awe", "has been short of Ch'awe since {}"),
    )
    flared: bool = lasting_field(
        False,
        "Flared",
        "Made ill by Rapacious Assuaging (A16)",
        says=("no longer flares", "has flared"),
    )
    dead: bool = lasting_field(False, "Dead", "The dead cannot join a scene (T7)", personal=True)
    tried_today: bool | None = field(
        None,
        "Tried today",
        "By this scene's Selenim or, outside a scene, by every one (A3)",
        rare=True,
        stored=False,
    )
    tried: Annotated[dict[str, Moment], AfterValidator(Named)] = field(
        Named(), "Last tried by each Selenim", hidden=True, lasting=True, names=SELENIM
    )
    as_read: Annotated[dict[str, Annotated[int, Field(ge=0, le=2**32)]], AfterValidator(Named)] = (
        field(Named(), "As their herd's file had them", hidden=True, stored=False)
    )

    @property
    def is_dead(self) -> bool:
        return self.dead

    @property
    def is_living_mortal(self) -> bool:
        return self.kind == "mortal" and not self.dead

    @property
    def metres(self) -> int:
        """Their distance from her, rounded up."""
        return ceil(self.distance)

    @property
    def full(self) -> int:
        """The Solar-Ka that they have when they are whole."""
        return self.solar_ka if self.max_solar_ka is None else self.max_solar_ka

    @property
    def recovering(self) -> bool:
        return self.solar_ka < self.full

    def feels(self, emotion: str | None) -> bool:
        """Whether this is their emotion, however it is spelt. None is no stated emotion."""
        return fold(self.emotion or "") == fold(emotion or "")


class Feeding(Model):
    victims: tuple[str, ...] | None = field(
        None, "Victims", "Whom feed and the odds mean; everyone if not given", names=VICTIMS
    )
    rapacious: bool = field(False, "Rapacious", "By the spell, which can kill (A16)")
    bonus: int = field(0, "Bonus", "For the circumstances", low=-200, high=200)


class House(HouseNumbers):
    range_per_core: int = field(5, "Reach", "Metres for each point of Core (A2)", low=1, high=100)
    stranger_penalty: int = field(20, "Stranger penalty", "Off her chance (A4)", low=0, high=100)
    free_distance: int = field(
        5, "Free distance", "Metres within which distance costs nothing (A4)", low=0, high=1000
    )
    critical_die: int = field(6, "Critical die", "What a critical adds (A7)", low=2, high=20)
    group_die: int = field(6, "Group die", "What a group adds (A11)", low=2, high=20)
    pool_multiple: int = field(
        2, "Pool multiple", "How many times her Core it holds (A9)", low=1, high=4
    )
    weekly_recovery: int = field(
        1, "Weekly recovery", "Solar-Ka that a victim regains (A20)", low=1, high=20
    )
    entropy_die: int = field(3, "Entropy die", "What a full moon takes (A21)", low=2, high=20)


class AssuagingRulings(Rulings):
    willing: Literal["roll", "automatic"] = ruling(
        "Willing victims",
        "A5",
        roll="she rolls against Core x 5",
        automatic="she succeeds with no roll",
    )
    criticals: Literal["tenth", "twentieth"] = ruling(
        "Criticals",
        "A6",
        tenth="a tenth of her chance, rounded down",
        twentieth="a twentieth of her chance, rounded up",
    )
    distance: Literal["whole", "beyond_five"] = ruling(
        "Distance",
        "A4",
        whole="every metre of the whole distance",
        beyond_five="every metre past the free distance",
    )
    entropy: Literal["on", "off"] = ruling(
        "Entropy", "A21", on="her Pool leaks", off="her Pool never leaks"
    )
    pool: Literal["core", "chawe"] = ruling(
        "Pool goes by", "A24", core="her Core", chawe="the sum of her CON and Meta modifier"
    )
    drain: Literal["solar_ka", "chawe"] = ruling(
        "What feeding takes", "A25", solar_ka="Solar-Ka", chawe="Ch'awe"
    )


class Ruleset(Protocol):
    """A scene, or the house numbers and rulings of someone who is in none just now."""

    @property
    def house(self) -> House: ...

    @property
    def rulings(self) -> AssuagingRulings: ...


class Assuaging(Scene):
    selenim: Selenim = field(REQUIRED, "Selenim")
    victims: tuple[Victim, ...] = field(
        (), "Victims", "Her herd, or a CSV file of it", longest=LARGEST_HERD
    )
    feeding: Feeding = field(Feeding, "Feeding", rare=True)
    house: House = field(House, "House numbers", rare=True)
    rulings: AssuagingRulings = field(AssuagingRulings, "Rulings", rare=True)
    followed_in: int | None = field(
        None, "Her herd's scene", low=1, high=10**6, hidden=True, stored=False
    )

    def with_victims(self, *changed: Victim) -> "Assuaging":
        """The scene with these victims in place of those of the same names."""
        new = {victim.name: victim for victim in changed}
        return self.but(victims=tuple(new.get(victim.name, victim) for victim in self.victims))
