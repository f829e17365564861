"""Khaiba: how fumbles and hunger bring it on, and how she leaves it (A23)."""

from datetime import datetime

from vade.core.dice.rolls import Die
from vade.core.phrases import Mention, Phrase
from vade.core.table import Table
from vade.core.time.dues import Due
from vade.core.views.log import Term
from vade.systems.assuaging.fields import SELENIM, Assuaging, Selenim
from vade.systems.assuaging.rules.percentile import D100

TWO_D10 = Die(10, 2)


def after_fumble(her: Selenim, table: Table) -> Selenim:
    """A magical fumble adds 1 to her total (A23)."""
    khaiba = her.khaiba + 1
    table.tell("A23", Phrase("{}'s Khaiba total rises to {}.", her, khaiba), about=(SELENIM,))
    return her.but(khaiba=khaiba)


def declare_fumble(scene: Assuaging, table: Table) -> Assuaging:
    """The GM says that some other magic of hers was fumbled (A23)."""
    table.tell("A23", Phrase("{}'s magic goes wrong.", scene.selenim))
    return scene.but(selenim=after_fumble(scene.selenim, table))


def starving_since(her: Selenim) -> datetime | None:
    """When her Pool emptied, if the hours count: not while she hibernates or is in Khaiba (A23)."""
    if her.hibernating or her.in_khaiba:
        return None
    return her.hungry_since


def hour_of_hunger(her: Selenim, due: Due, table: Table) -> Selenim:
    """She adds 1 to her total and rolls. If she enters Khaiba, the advance stops (A23)."""
    khaiba = her.khaiba + 1
    if not table.settle(_slips, her.roller, khaiba):
        return her.but(khaiba=khaiba)
    template = "{} enters Khaiba: an ethereal beast that wants only to feed. The clock stops."
    table.tell("A23", Phrase(template, her), kind="ending")
    table.stop_clock()
    return her.but(khaiba=khaiba, in_khaiba=True)


def _slips(by: Mention, khaiba: int, table: Table) -> bool:
    """She enters Khaiba on a d100 at or under her total (A23)."""
    slips = table.roll(D100, by, "for an hour of hunger", "A23") <= khaiba
    table.explain(
        target=[Term("Khaiba total", khaiba)], verdict="it takes her" if slips else "she holds out"
    )
    return slips


def leave(scene: Assuaging, table: Table) -> Assuaging:
    """The GM ends her Khaiba, and 2d10 come off her total, not below 0 (A23)."""
    her = scene.selenim
    khaiba = max(
        0, her.khaiba - table.roll(TWO_D10, her.roller, "to lower her Khaiba total", "A23")
    )
    table.explain(verdict=f"her total is now {khaiba}")
    table.tell("A23", Phrase("{} leaves Khaiba.", her))
    return scene.but(selenim=her.but(khaiba=khaiba, in_khaiba=False))
