"""What a group may change in a game: its house numbers and its rulings (T17)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, reduce
from typing import Any, NamedTuple

from vade.core.scene import Rulings, Scene
from vade.core.schema.coerce import Raw, build
from vade.core.schema.fields import Model, Spec, field, leaves, specs
from vade.core.text import sentence

HOUSE, RULINGS = "house", "rulings"
# House numbers and rulings by their paths, such as `house.goal` and `house.circumstances.circle`.
RuleValues = dict[str, Any]


class Band(NamedTuple):
    """The `rolls` of a die that have one result. The house number `key` says where they start."""

    label: str
    key: str
    rolls: range

    @property
    def said(self) -> str:
        if not self.rolls:
            return "no roll"
        first, last = self.rolls[0], self.rolls[-1]
        return str(first) if first == last else f"{first}-{last}"


class HouseNumbers(Model):
    """The figures of a source that a group may change. Each default is the source's."""

    def bands(self) -> Sequence[Band]:
        """Those that divide up a die, from its lowest face."""
        return ()

    def worths(self) -> Mapping[str, int]:
        """What each choice of a character's list adds to a roll."""
        return {}


def ruling(label: str, rule: str, **readings: str) -> Any:
    """Declare a ruling, with a clause for each of its choices and the default first."""
    help = f"{sentence('; or '.join(readings.values()))} ({rule})"
    return field(next(iter(readings)), label, help, readings=readings)


@cache
def groups(model: type[Scene]) -> Mapping[str, Spec]:
    """A scene's fields that hold them. A house rule's own `house` may be anything else."""
    known = specs(model)
    has_numbers = HOUSE in known and issubclass(known[HOUSE].model, HouseNumbers)
    return {key: known[key] for key in ((HOUSE, RULINGS) if has_numbers else (RULINGS,))}


@cache
def rule_fields(model: type[Scene]) -> Mapping[str, Spec]:
    """Each house number and ruling, by its path."""
    found = (leaves(spec.model, f"{key}.") for key, spec in groups(model).items())
    return {path: spec for group in found for path, spec in group if not spec.hidden}


def given_in(model: type[Scene], values: Raw) -> RuleValues:
    """Those that a scene's values give."""
    found = {}
    for path in rule_fields(model):
        *steps, key = path.split(".")
        if key in (group := reduce(lambda held, step: held.get(step) or {}, steps, values)):
            found[path] = group[key]
    return found


def with_only(model: type[Scene], values: Raw, given: RuleValues) -> Raw:
    """A scene's values, with these house numbers and rulings in place of all that they had."""
    values = {key: value for key, value in values.items() if key not in groups(model)}
    for path, value in given.items():
        *steps, key = path.split(".")
        reduce(lambda held, step: held.setdefault(step, {}), steps, values)[key] = value
    return values


class Ruleset(NamedTuple):
    """A game as one group plays it. `model` is that of its scenes."""

    model: type[Scene]
    house: HouseNumbers
    rulings: Rulings

    @classmethod
    def of(cls, scene: Scene) -> "Ruleset":
        house = getattr(scene, HOUSE) if HOUSE in groups(type(scene)) else HouseNumbers()
        return cls(type(scene), house, scene.rulings)

    @classmethod
    def checked(cls, model: type[Scene], given: RuleValues | None = None) -> "Ruleset":
        """Whatever is not given is as the source has it. Raises BadInput."""
        values = with_only(model, {}, given or {})
        made: Raw = {
            key: build(spec.model, values.get(key, {}), at=key)
            for key, spec in groups(model).items()
        }
        return cls(model, made.get(HOUSE, HouseNumbers()), made[RULINGS])

    @property
    def values(self) -> RuleValues:
        dumped = {key: getattr(self, key).model_dump(mode="json") for key in groups(self.model)}
        return given_in(self.model, dumped)

    @property
    def unusual(self) -> RuleValues:
        """Those that differ from the source."""
        usual = _as_written(self.model)
        return {path: value for path, value in self.values.items() if value != usual[path]}

    def worded(self, template: str) -> str:
        """A rule's text, with its gaps such as {goal} filled in. A house rule's has no gaps."""
        return template.format_map(dict(self._words())) if HOUSE in groups(self.model) else template

    def _words(self) -> Iterator[tuple[str, object]]:
        yield from self.house
        yield from ((f"band_{at}", band.said) for at, band in enumerate(self.house.bands()))
        for key, spec in specs(type(self.rulings)).items():
            yield key, spec.readings[getattr(self.rulings, key)]

    def applied_to(self, spec: Spec) -> Spec:
        """A field whose choices are worth what this group says."""
        if not (spec.meanings and (worths := self.house.worths())):
            return spec
        meanings = {key: x._replace(worth=worths[key]) for key, x in spec.meanings.items()}
        return replace(spec, meanings=meanings)


@cache
def _as_written(model: type[Scene]) -> RuleValues:
    return Ruleset.checked(model).values
