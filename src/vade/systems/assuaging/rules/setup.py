"""Checking a Selenim and her victims, and filling in what follows from their figures."""

from vade.core.errors import BadInput
from vade.core.phrases import Phrase
from vade.core.schema.fields import Named, field_name
from vade.core.table import Table
from vade.core.text import fold
from vade.core.time.calendar import Calendar
from vade.systems.assuaging.fields import Assuaging, Ruleset, Selenim, Victim
from vade.systems.assuaging.rules import feeding, herd, obstacles
from vade.systems.assuaging.rules.points import most_pool


def completed(who: Selenim | Victim, ruleset: Ruleset, calendar: Calendar) -> Selenim | Victim:
    """Check a character who is new or changed, and fill in their defaults."""
    if isinstance(who, Selenim):
        return _completed_selenim(who, ruleset, calendar)
    return completed_victim(who, ruleset, calendar)


def _completed_selenim(her: Selenim, ruleset: Ruleset, calendar: Calendar) -> Selenim:
    """Her Pool starts at her Core if it is not given, and never above its limit (A9, A24)."""
    most = most_pool(her, ruleset)
    if ruleset.rulings.pool == "chawe" and (her.con is None or most < 1):
        message = "A Ch'awe Pool needs her CON, and with her modifier at least 1 (A24)."
        raise BadInput(message, field="con")
    pool = min(her.core, most) if her.pool is None else her.pool
    if pool > most:
        raise BadInput(f"Her Pool holds at most {most} (A9), not {pool}.", field="pool")
    hungry_since = calendar.dated(her.hungry_since, "hungry_since")
    return her.but(pool=pool, hungry_since=hungry_since if pool == 0 else None)


def completed_victim(victim: Victim, ruleset: Ruleset, calendar: Calendar) -> Victim:
    """Contamination and lost Ch'awe that come with no date are timed from now (A22, A25)."""
    _check_victim(victim, ruleset)
    contaminated_since = calendar.dated(victim.contaminated_since, "contaminated_since")
    short_since = calendar.dated(victim.short_since, "short_since")
    return victim.but(
        max_solar_ka=victim.full,
        contaminated_since=contaminated_since if victim.black_moon > 0 else None,
        short_since=short_since if victim.chawe_lost > 0 else None,
    )


def _check_victim(victim: Victim, ruleset: Ruleset) -> None:
    """Refuse figures that play could not have reached, or that the rulings cannot use (T5)."""
    if not fold(victim.name):
        raise BadInput("Every victim needs a name.", field="name")
    if victim.solar_ka == 0 and not victim.dead:
        message = Phrase("{} needs from 1 to 200 while alive. To kill them, use drain.", victim)
        raise BadInput(message, field="solar_ka")
    if victim.solar_ka > victim.full:
        template = "{} cannot have more than their {}, {}. Raise that too."
        message = Phrase(template, victim, field_name(Victim, "max_solar_ka"), victim.full)
        raise BadInput(message, field="solar_ka")
    if victim.black_moon > victim.solar_ka:
        template = "{} can hold no more than their Solar-Ka, {} (A10)."
        raise BadInput(Phrase(template, victim, victim.solar_ka), field="black_moon")
    if ruleset.rulings.drain == "chawe" and victim.chawe is None:
        message = Phrase("{} needs this, since feeding takes Ch'awe (A25).", victim)
        raise BadInput(message, field="chawe")


def ready(scene: Assuaging, before: Assuaging | None, table: Table) -> Assuaging:
    """Check the scene's feeding, and record whom the GM says that she has tried today."""
    if scene.feeding.victims:
        victims = herd.named(scene, scene.feeding.victims, "feeding.victims")
        names = tuple(victim.name for victim in victims)
        scene = scene.but(feeding=scene.feeding.but(victims=names))
    feeding.check_spell(scene.selenim, scene.feeding)
    herd.tell_whose(scene, before, table)
    told = [victim for victim in scene.victims if victim.tried_today is not None]
    return scene.with_victims(*(_tried_as_told(scene, victim) for victim in told))


def _tried_as_told(scene: Assuaging, victim: Victim) -> Victim:
    """Turn the GM's `tried_today` into the dated try that the campaign keeps (T5)."""
    if victim.tried_today:
        return obstacles.marked_tried(scene, victim).but(tried_today=None)
    return obstacles.marked_untried(scene, victim).but(tried_today=None)


def edited(who: Selenim | Victim, calendar: Calendar) -> Selenim | Victim:
    """Outside a scene there is no one Selenim, so `tried_today` speaks for them all."""
    if isinstance(who, Selenim) or who.tried_today is None:
        return who
    tried = {obstacles.EVERY_SELENIM: calendar.now} if who.tried_today else {}
    return who.but(tried=Named(tried), tried_today=None)
