"""What she herself knows of her victims. It never draws on a figure of theirs (T9)."""

from collections.abc import Sequence
from datetime import datetime

from vade.systems.assuaging.fields import LARGEST_HERD, Assuaging, Impression, Selenim, Victim
from vade.systems.assuaging.rules import points
from vade.systems.assuaging.rules.downtime import recovery


def of_herd(her: Selenim) -> dict[str, Impression]:
    return {each.victim: each for each in her.impressions}


def recovering_until(known: Impression | None, now: datetime) -> datetime | None:
    """When a victim will have back all that she took, if they have not yet (A20)."""
    return known.whole_by if known and known.whole_by and known.whole_by > now else None


def after_draining(
    scene: Assuaging, her: Selenim, victims: Sequence[Victim], taken: int
) -> Selenim:
    """Of a group she knows only the total, so she takes it to have been dealt evenly (A11)."""
    known, place, now = of_herd(her), scene.calendar.place, scene.calendar.now
    shares = points.deal(taken, [taken] * len(victims))
    for at, victim in enumerate(victims):
        start = recovering_until(known.get(victim.name), now) or now
        _note(known, victim, whole_by=recovery.recovered_by(shares[at], scene.house, place, start))
    return _knowing(scene, her, known)


def after_sensing(
    scene: Assuaging, victim: Victim, emotion: str | None, intensity: int | None = None
) -> Assuaging:
    """She has perceived an emotion, or stirred it up (A14, A15)."""
    known = of_herd(scene.selenim)
    _note(known, victim, sensed=scene.calendar.now, emotion=emotion, intensity=intensity)
    return scene.but(selenim=_knowing(scene, scene.selenim, known))


def _note(known: dict[str, Impression], victim: Victim, **news: object) -> None:
    """The latest goes last, so that the oldest is the first to be forgotten."""
    earlier = known.pop(victim.name, None) or Impression(victim=victim.name)
    known[victim.name] = earlier.but(**news)


def _knowing(scene: Assuaging, her: Selenim, known: dict[str, Impression]) -> Selenim:
    """Nothing is kept from a hidden scene, which her page would give away (T15)."""
    if scene.table.hidden:
        return her
    now = scene.calendar.now
    kept = [each for each in known.values() if each.sensed or recovering_until(each, now)]
    return her.but(impressions=tuple(kept[-LARGEST_HERD:]))
