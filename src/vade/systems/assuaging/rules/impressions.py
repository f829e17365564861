"""What she herself knows of her victims. It never draws on a figure of theirs (T9)."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache, partial

from vade.systems.assuaging.fields import LARGEST_HERD, Assuaging, Impression, Selenim, Victim
from vade.systems.assuaging.rules.downtime import dues


def of_herd(her: Selenim) -> dict[str, Impression]:
    return {each.victim: each for each in her.impressions}


def _lasts(known: Impression, now: datetime) -> bool:
    return bool(known.whole_by and known.whole_by > now)


def recovering_until(known: Impression | None, now: datetime) -> datetime | None:
    """When a victim will have back all that she took, if she knows and they have not yet (A20)."""
    return known.whole_by if known and _lasts(known, now) and not known.in_group else None


def at_the_latest(known: Impression | None, now: datetime) -> datetime | None:
    """When a victim of a group feeding will be over it, even if they gave it all (A11, A20)."""
    return known.whole_by if known and _in_doubt_since(known, now) else None


def _in_doubt_since(known: Impression | None, now: datetime) -> datetime | None:
    """When she fed on a group, if this victim may still be recovering from it (A11)."""
    return known.in_group if known and _lasts(known, now) else None


def thinks_recovering(scene: Assuaging, known: Impression | None) -> bool:
    """After a group feeding, she supposes so only until the first Sunday (A20)."""
    place, now = scene.calendar.place, scene.calendar.now
    if since := _in_doubt_since(known, now):
        return now < dues.next_sunday(place, since)
    return bool(recovering_until(known, now))


def after_draining(
    scene: Assuaging, her: Selenim, victims: Sequence[Victim], taken: int, *, were_whole: bool
) -> Selenim:
    """Of a group she knows only the total, and any one of them may have given it all (A11)."""
    known, now = of_herd(her), scene.calendar.now
    whole_after = cache(partial(dues.recovered_by, taken, scene.house, scene.calendar.place))
    for victim in victims:
        earlier = None if were_whole else known.get(victim.name)
        whole_by = whole_after(max(earlier.whole_by or now, now) if earlier else now)
        in_group = now if len(victims) > 1 else _in_doubt_since(earlier, now)
        _note(known, victim, whole_by=whole_by, in_group=in_group)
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
    kept = [each for each in known.values() if each.sensed or _lasts(each, now)]
    return her.but(impressions=tuple(kept[-LARGEST_HERD:]))
