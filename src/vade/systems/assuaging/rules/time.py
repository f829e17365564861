"""What time does: recovery, entropy, fading contamination and hunger (A20-A23, A25)."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from vade.core.dice.rolls import Die
from vade.core.phrases import Mention
from vade.core.table import Table
from vade.core.time.clock import Due
from vade.core.time.dates import Span
from vade.core.time.place import Place
from vade.core.views.log import Term
from vade.systems.assuaging.fields import SELENIM, VICTIMS, AssuagingRulings, Selenim, Victim
from vade.systems.assuaging.rules.herd import SUNDAY
from vade.systems.assuaging.rules.percentile import D100
from vade.systems.assuaging.rules.points import with_black_moon, with_pool

D3, D4 = Die(3), Die(4)
HOUR = timedelta(hours=1)
RECOVERY, ENTROPY, ANNIVERSARY, HUNGER = range(4)  # their order at one instant


def dues(
    rulings: AssuagingRulings, who: Selenim | Victim, place: Place, after: datetime
) -> Sequence[Due]:
    return (
        _her_dues(rulings, who, place, after)
        if isinstance(who, Selenim)
        else _their_dues(who, place, after)
    )


def _next_hour(since: datetime, after: datetime) -> datetime:
    return since + HOUR * ((after - since) // HOUR + 1)


def _their_dues(victim: Victim, place: Place, after: datetime) -> list[Due]:
    found: list[Due] = []
    if victim.dead:
        return found
    if victim.recovering:
        sunday = place.next_sunrise(after, SUNDAY)
        found.append(Due(sunday, RECOVERY, "A20", "Sunday brings back 1 Solar-Ka", _recover))
    if victim.short_since:
        hour = _next_hour(victim.short_since, after)
        found.append(Due(hour, RECOVERY, "A25", "An hour brings back 1 Ch'awe", _rest))
    if since := victim.contaminated_since:
        years = max(1, after.year - since.year - 1)
        while (anniversary := place.after(since, Span(months=12 * years))) <= after:
            years += 1
        found.append(Due(anniversary, ANNIVERSARY, "A22", "Contamination fades by 1d4", _fade))
    return found


def _her_dues(rulings: AssuagingRulings, her: Selenim, place: Place, after: datetime) -> list[Due]:
    if her.hibernating:
        return []
    if her.hungry_since:
        hour = _next_hour(her.hungry_since, after)
        return (
            []
            if her.in_khaiba
            else [Due(hour, HUNGER, "A23", "An hour of hunger adds 1 Khaiba", _hunger)]
        )
    if her.sheltered or rulings.entropy == "off":
        return []
    full_moon = place.next_moon_night(after, "full")
    if rulings.drain != "chawe":
        return [Due(full_moon, ENTROPY, "A21", "The full moon takes 1d3 from her Pool", _entropy)]
    midnight = place.next_midnight(after)
    loss = 2 if midnight in (full_moon, place.next_moon_night(after, "new")) else 1
    return [
        Due(midnight, ENTROPY, "A25", f"Midnight takes {loss} from her Pool", partial(_leak, loss))
    ]


def _recover(victim: Victim, due: Due, table: Table) -> Victim:
    victim = victim.but(solar_ka=victim.solar_ka + 1)
    text = f"{victim.name} regains 1 Solar-Ka, and has {victim.solar_ka} of {victim.max_solar_ka}."
    table.tell("A20", text, about=(VICTIMS,))
    return victim


def _rest(victim: Victim, due: Due, table: Table) -> Victim:
    lost = victim.chawe_lost - 1
    table.tell("A25", f"{victim.name} regains 1 Ch'awe.", about=(VICTIMS,))
    return victim.but(chawe_lost=lost, short_since=victim.short_since if lost else None)


def _fade(victim: Victim, due: Due, table: Table) -> Victim:
    left = max(
        0, victim.black_moon - table.roll(D4, victim.roller, "as contamination fades", "A22")
    )
    table.explain(verdict=f"they now hold {left}")
    return with_black_moon(victim, left, due.when)


def _entropy(her: Selenim, due: Due, table: Table) -> Selenim:
    return _leak(table.roll(D3, her.roller, "for entropy", "A21"), her, due, table)


def _leak(loss: int, her: Selenim, due: Due, table: Table) -> Selenim:
    her = with_pool(her, max(0, her.held - loss), due.when)
    news = f"falls to {her.held}" if her.held else "is empty, and the hunger begins"
    table.tell(
        due.rule,
        f"{her.called}'s Pool {news}.",
        about=(SELENIM,),
        kind="effect" if her.held else "notice",
    )
    return her


def _hunger(her: Selenim, due: Due, table: Table) -> Selenim:
    khaiba = her.khaiba + 1
    if not table.settle(_slips, her.roller, khaiba):
        return her.but(khaiba=khaiba)
    text = (
        f"{her.called} enters Khaiba: an ethereal beast that wants only to feed. The clock stops."
    )
    table.tell("A23", text, kind="ending")
    table.stop_clock()
    return her.but(khaiba=khaiba, in_khaiba=True)


def _slips(by: Mention, khaiba: int, table: Table) -> bool:
    slips = table.roll(D100, by, "for an hour of hunger", "A23") <= khaiba
    table.explain(target=[Term("Khaiba", khaiba)], verdict="she slips" if slips else "she holds")
    return slips
