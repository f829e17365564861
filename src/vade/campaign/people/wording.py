"""A change to a field in words, with its old value and its new one (T1, T6)."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from vade.core.phrases import Phrase, listing
from vade.core.scene import Seating
from vade.core.schema.fields import Spec, specs
from vade.core.text import clean, quoted
from vade.core.time.place import Place


def change_in_words(
    spec: Spec,
    old: Any,
    new: Any,
    place: Place | None = None,
    *,
    whose: object = None,
    under: object = None,
) -> Iterator[Phrase]:
    """From the values as they are stored. Of a list, only what has come or gone is told.

    The field is a character's, `whose` it is, or else it may be `under` a heading.
    """

    def said(value: object) -> Phrase:
        return _in_words(spec, value, place)

    if old == new:
        return
    heading = Phrase("{}: ", under) if under else ""
    subject = Phrase.of(Phrase("{}'s ", whose) if whose else heading, spec.label)
    part, _, figure = spec.label.partition("'s ")
    if whose and figure:  # such as "Host's STUN"
        subject = Phrase("For {}'s {}, {}", whose, part.lower(), figure)
    if spec.kind in ("ratings", "moments"):
        old, new = old or {}, new or {}
        for name in (name for name in old | new if old.get(name) != new.get(name)):
            label = name.replace("_", " ")
            if name not in old:
                yield Phrase("{}: {} {} added.", subject, label, said(new[name]))
            elif name not in new:
                yield Phrase("{}: {} {} taken off.", subject, label, said(old[name]))
            else:
                template = "{}: {} is now {} (was {})."
                yield Phrase(template, subject, label, said(new[name]), said(old[name]))
    elif spec.kind in ("choices", "texts", "sections"):
        if added := _without(new or [], old or []):
            yield Phrase("{}: {} added.", subject, listing([said(each) for each in added]))
        if gone := _without(old or [], new or []):
            yield Phrase("{}: {} taken off.", subject, listing([said(each) for each in gone]))
    elif spec.kind == "section" and new is None:
        yield Phrase("{} is switched off. It was {}.", subject, said(old))
    elif spec.kind == "section" and old is None:
        yield Phrase("{} is switched on {}.", subject, said(new))
    elif spec.kind == "section":
        for key, inner in specs(spec.model).items():
            was, now = (each.get(key, inner.default) for each in (old, new))
            yield from change_in_words(inner, was, now, place, under=subject)
    elif spec.says and whose and not (old and new):
        yield Phrase("{} {}.", whose, Phrase(spec.says[bool(new)], said(new)))
    elif isinstance(new, bool):  # its label may be a clause, such as "Can jump"
        owner = Phrase(" for {}", whose) if whose else ""
        yield Phrase('{}"{}" is switched {}{}.', heading, spec.label, "on" if new else "off", owner)
    elif spec is specs(Seating)["foe_plays"]:
        yield Phrase("From now on, {}.", spec.readings[new])
    elif old is None:
        yield Phrase("{} is now {}.", subject, said(new))
    else:
        yield Phrase("{} is now {} (was {}).", subject, said(new), said(old))


def _without(items: list[Any], others: list[Any]) -> list[Any]:
    left = list(items)
    for other in others:
        if other in left:
            left.remove(other)
    return left


def _in_words(spec: Spec, value: object, place: Place | None) -> Phrase:
    """One value, or one item of a list, with quotes around only what is the GM's own text."""
    if isinstance(value, dict):
        known = specs(spec.model)
        pairs = [
            Phrase("{} {}", known[key].label, _in_words(known[key], each, place))
            for key, each in value.items()
            if key in known and not known[key].hidden and each != known[key].default
        ]
        return Phrase("({})", listing(pairs)) if pairs else Phrase("as it is by default")
    if value is None or value == "":
        return Phrase("none")
    if isinstance(value, bool):
        return Phrase("yes" if value else "no")
    if place and spec.kind in ("moment", "moments"):
        return Phrase.of(place.say(datetime.fromisoformat(str(value))))
    if spec.kind in ("choice", "choices"):
        reading = spec.readings.get(str(value))
        return Phrase.of(f'"{reading}"' if reading else str(value).replace("_", " "))
    return Phrase.of(clean(quoted(value)) if spec.kind in ("text", "texts") else value)
