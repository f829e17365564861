"""Her routine through one advance: playing each night, and telling what came of them (A26)."""

from collections import Counter, defaultdict
from datetime import datetime

from vade.core.phrases import Mention, Phrase, joined
from vade.core.table import Table
from vade.core.text import counted, listed
from vade.core.time.calendar import Calendar
from vade.core.time.routines import Headline, Stage
from vade.core.views.log import Effect
from vade.systems.assuaging.fields import SELENIM, VICTIMS, Assuaging, Routine, Selenim, Victim
from vade.systems.assuaging.rules import feeding, transfers
from vade.systems.assuaging.rules.downtime import routine
from vade.systems.assuaging.rules.feeding import Fed

HER, FIRST_VICTIM = 0, 1  # their places in a scene's cast
GRADES = {
    "critical": ("critical", "criticals"),
    "success": ("success", "successes"),
    "failure": ("failure", "failures"),
    "fumble": ("fumble", "fumbles"),
}


def of_scene(scene: Assuaging) -> "Nights":
    assert scene.selenim.routine is not None
    return Nights(scene, scene.selenim.routine)


def alone(her: Selenim, calendar: Calendar) -> Assuaging:
    """One who has been in no scene has no herd, but she still pays."""
    return Assuaging(selenim=her, calendar=calendar)


class Nights:
    """Her standing orders, on the herd of this scene and under its rulings."""

    def __init__(self, scene: Assuaging, orders: Routine) -> None:
        self._scene, self._orders, self._place = scene.but(victims=()), orders, scene.calendar.place
        self._preferred = [FIRST_VICTIM + at for at in routine.by_preference(scene, scene.victims)]
        self._has_herd = any(victim.is_living_mortal for victim in scene.victims)
        self._night = routine.next_night(orders, self._place, scene.calendar.now)
        self.headlines: list[Headline] = []
        self._grades: dict[Mention, Counter[str]] = defaultdict(Counter)
        self._drained: Counter[Mention] = Counter()
        self._played = self._paid = self._owed = self._went_without = 0

    def warning(self, until: datetime) -> Phrase | None:
        her = self._scene.selenim
        if self._has_herd or her.hibernating or self._night.when > until:
            return None
        return Phrase("{} has a routine (A26), but no herd to feed on.", her).as_sentence()

    def next_night(self, after: datetime) -> datetime:
        self._night = routine.next_night(self._orders, self._place, after)
        return self._night.when

    def play(self, stage: Stage, table: Table) -> None:
        """On a Saturday she first pays. Then she has her tries."""
        if stage[HER].hibernating:
            return
        self._played += 1
        if self._night.is_payday:
            self._pay(stage, table)
        for tried in range(self._orders.tries):
            if not self._try(stage, table):
                if not tried and routine.wants_to_feed(stage[HER], self._orders):
                    self._went_without += 1
                return

    def _tonight(self, her: Selenim) -> Assuaging:
        return self._scene.but(selenim=her, calendar=self._scene.calendar.but(now=self._night.when))

    def _pay(self, stage: Stage, table: Table) -> None:
        self._owed += self._orders.spend
        if points := routine.payment(stage[HER], self._orders):
            stage[HER] = her = transfers.spend(self._tonight(stage[HER]), points, table).selenim
            self._paid += points
            if her.held == 0:
                self._headline("A23", Phrase("{} spends her last {}, and hungers.", her, points))

    def _try(self, stage: Stage, table: Table) -> Fed | None:
        her = stage[HER]
        if not routine.wants_to_feed(her, self._orders):
            return None  # as on most nights, which then need no scene
        scene = self._tonight(her)

        def feed_on(at: int) -> Fed:
            fed = feeding.feed_on(scene, [stage[at]], scene.feeding.but(rapacious=False), table)
            self._note(her, stage[at], fed)
            stage[HER], stage[at] = fed.selenim, fed.victims[0]
            return fed

        def is_open_at(at: int) -> bool:
            return routine.is_open(scene, stage[at])

        return routine.try_once(her, self._orders, self._preferred, is_open_at, feed_on)

    def _note(self, before: Selenim, victim: Victim, fed: Fed) -> None:
        """Count a feeding, and make headlines of a fumble, an overflow and a change in hunger."""
        her = fed.selenim
        self._grades[victim.mention][fed.grade] += 1
        self._drained[victim.mention] += fed.drained
        if fed.grade == "fumble":
            template = "{} fumbles on {} and loses {}. Her Pool is now {}, and her Khaiba total {}."
            news = Phrase(template, her, victim, before.held - her.held, her.held, her.khaiba)
            self._headline("A7", news)
        if fed.overflow:
            news = Phrase("{}'s Pool overflows by {} into {}.", her, fed.overflow, victim)
            self._headline("A9", news)
        if (held := fed.victims[0].black_moon) > victim.black_moon:
            news = Phrase("{} is contaminated, and now holds {}.", victim, held)
            self._headline("A10", news, victim.part)
        if before.held > 0 and her.held == 0:
            self._headline("A23", Phrase("{}'s Pool is empty, and the hunger begins.", her))
        if before.held == 0 and her.held > 0:
            template = "{} feeds on {}, and her hunger ends with a Khaiba total of {}."
            self._headline("A23", Phrase(template, her, victim, her.khaiba))

    def _headline(self, rule: str, news: Phrase, about: str = SELENIM) -> None:
        effect = Effect(rule, news, (about,), kind="notice")
        self.headlines.append(Headline(self._night.when, effect))

    def summary(self) -> list[Effect]:
        """Her tries in all, and then each victim's, in the order that she first went to them."""
        her, tries = self._scene.selenim, sum(each.total() for each in self._grades.values())
        kept = Phrase("{} kept her routine for {}", her, counted(self._played, "night"))
        made = f"made {counted(tries, 'try', 'tries')}"
        unpaid = f" of the {self._owed:,} that she meant to" if self._paid < self._owed else ""
        sums = f"drained {self._drained.total():,} and spent {self._paid:,}{unpaid}"
        whole, seen = Phrase("{}: she {}, {}.", kept, made, sums), Phrase("{}, and {}.", kept, made)
        return [Effect("A26", whole, (SELENIM,), seen), *map(self._fed_on, self._grades)]

    def missed(self) -> list[Effect]:
        if not self._went_without:
            return []
        her, nights = self._scene.selenim, counted(self._went_without, "night")
        news = Phrase("On {} {} would have fed, but had nobody to feed on.", nights, her)
        return [Effect("A26", news, (SELENIM, VICTIMS))]

    def _fed_on(self, victim: Mention) -> Effect:
        """Players know how each try went, and her own player knows what she drained (T9)."""
        grades = self._grades[victim]
        results = listed([counted(grades[key], *GRADES[key]) for key in GRADES if grades[key]])
        seen = Phrase("Her tries at {}: {}.", victim, results)
        whole = joined(" ", [seen, f"She drained {self._drained[victim]:,}."])
        return Effect("A26", whole, (SELENIM,), seen)
