"""Dated failed saves, which wear off by the campaign's clock, and the figures that do not (P12)."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from vade.core.errors import TooLarge
from vade.core.phrases import Phrase, listing
from vade.core.schema.fields import LONGEST_LIST, field_name
from vade.core.table import Table
from vade.core.text import fold
from vade.core.time.calendar import Calendar
from vade.core.views.log import Effect
from vade.core.views.visibility import GM_ONLY
from vade.systems.possession.fields import Candidate, Entity, FailedSave, Possession, Save

HOURS = {"spell": 72, "horror": 24}


def wears_off(failed: FailedSave) -> datetime:
    assert failed.date  # `dated` has seen to it
    return failed.date + timedelta(hours=HOURS[failed.save])


def in_force(who: Candidate, now: datetime) -> list[FailedSave]:
    return [failed for failed in who.failed_saves if now < wears_off(failed)]


def is_frightened(who: Candidate, now: datetime) -> bool:
    return any(failed.save == "horror" for failed in in_force(who, now))


def spells(who: Candidate, entity: Entity, now: datetime) -> int:
    """How many spells of this entity's still count against them."""
    casters = [failed.caster for failed in in_force(who, now) if failed.save == "spell"]
    return [fold(caster or "") for caster in casters].count(fold(entity.called))


def fail(scene: Possession, who: Candidate, save: Save, table: Table) -> Possession:
    """Date a failed save, and forget those that have worn off."""
    now, entity = scene.calendar.now, scene.entity
    earlier = in_force(who, now)
    if len(earlier) >= LONGEST_LIST:
        raise TooLarge(f"Nobody can have more than {LONGEST_LIST:,} failed saves at once.")
    failed = FailedSave(save=save).but(date=now, caster=entity.called if save == "spell" else None)
    what = Phrase("a spell of {}'s", entity) if save == "spell" else "horror"
    until = scene.calendar.place.say(wears_off(failed))
    news = Phrase("{} fails a save against {}, which counts until {}.", who, what, until)
    table.tell("P12", news, about=(who.part,))
    return scene.with_person(who.but(failed_saves=(*earlier, failed)))


def dated(who: Candidate, calendar: Calendar) -> Candidate:
    """A failed save that came without a date is of the present moment."""
    saves = (
        failed.but(
            date=calendar.dated(failed.date, "failed_saves", "A failed save cannot be dated")
        )
        for failed in who.failed_saves
    )
    return who.but(failed_saves=tuple(saves)) if who.failed_saves else who


def with_casters(who: Candidate, entity: Entity) -> Candidate:
    """A spell that came without a caster is this entity's."""
    if not who.failed_saves:
        return who
    saves = (
        failed.but(caster=failed.caster or entity.called) if failed.save == "spell" else failed
        for failed in who.failed_saves
    )
    return who.but(failed_saves=tuple(saves))


def reminders(scene: Possession) -> Iterator[Effect]:
    """Time does nothing to the figures that the GM typed, so say so while they still matter."""
    if scene.state.outcome:
        return
    awake, spells = (_typed(scene, key) for key in ("hours_awake", "failed_spells"))
    text = Phrase("The clock does not change {} or {}. Set them if need be.", awake, spells)
    yield Effect("P12", text, (GM_ONLY,), kind="notice")


def _typed(scene: Possession, key: str) -> Phrase:
    """A field, with the figure of each who has one."""
    figures = [Phrase("{} {}", who, getattr(who, key)) for who in scene.people if getattr(who, key)]
    return Phrase("{} ({})" if figures else "{}", field_name(Candidate, key), listing(figures))
