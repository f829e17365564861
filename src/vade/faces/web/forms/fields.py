"""A model's fields as controls, filled in, with any fault beside the one that it is about."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import tzinfo

from vade.app.forms.places import PLACE, Place
from vade.app.forms.values import MOST_ROWS, default, shown, text, to_carry
from vade.core.errors import VadeError
from vade.core.phrases import BY_LABEL
from vade.core.rulesets import Ruleset
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import Meaning, Spec
from vade.core.text import listed
from vade.faces.web.rendering import words

MOST_TICKS = 30  # more names than this are typed


@dataclass(frozen=True)
class FieldChoice:
    """One value that a select or a list of tick boxes offers."""

    value: str
    label: str
    meaning: str = ""
    worth: int = 0
    closed: bool = False


@dataclass(frozen=True)
class Field:
    """A field as a form shows it. `control` is the kind of input, and `value` its text."""

    path: str
    id: str
    spec: Spec
    control: str
    value: str
    options: Sequence[FieldChoice]
    error: str
    is_set: bool = False  # to something other than its default
    suggests: str = ""  # the id of a list of values to offer

    @property
    def ticked(self) -> list[str]:
        return self.value.splitlines()

    @property
    def summary(self) -> str:
        """For a fold that hides it, such as "DEX: 14" or "Can jump: no"."""
        if self.control == "tick":
            return self.spec.label if self.value == "true" else f"{self.spec.label}: no"
        is_brief = self.spec.kind in ("int", "float")
        return f"{self.spec.label}: {self.value}" if is_brief else self.spec.label

    @property
    def keyboard(self) -> str | None:
        """A phone's number pad, unless the field may need a minus sign or a word, which it lacks.

        A number is a text box all the same: a browser's number box sends nothing for `12-`.
        """
        if self.spec.choices or self.spec.low is None or self.spec.low < 0:
            return None
        return {"int": "numeric", "float": "decimal"}.get(self.spec.kind)

    @property
    def total(self) -> int:
        return sum(option.worth for option in self.options if option.value in self.ticked)


@dataclass(frozen=True)
class Group:
    """A section, or a list of them: then it has `rows`, and `rest` holds those not shown."""

    path: str
    label: str
    spec: Spec | None
    parts: Sequence["Field | Group"] = ()
    rows: Sequence["Group"] = ()
    rest: str = ""
    unseen: int = 0
    unnamed: bool = False  # a row that is labelled by its number
    is_on: bool = False  # of a section that may be left out
    place: str = ""  # of a character, to carry
    recorded: Sequence["Field | Group"] = ()  # what has befallen them, which the form cannot change
    own_error: str = ""  # of a list as a whole
    control = "group"

    @property
    def error(self) -> str:
        return next((x.error for x in (*self.parts, *self.rows) if x.error), self.own_error)

    @property
    def is_set(self) -> bool:
        return self.is_on or bool(self.rows) or any(part.is_set for part in self.parts)

    @property
    def summary(self) -> str:
        return self.label

    @property
    def label_of_set(self) -> str:
        """What a closed fold holds that is out of the ordinary."""
        return listed([part.summary for part in self.rare if part.is_set], most=5)

    @property
    def common(self) -> list["Field | Group"]:
        """With any long checklist last."""
        parts = (part for part in self.parts if not _is_folded(part.spec))
        return sorted(parts, key=lambda part: part.control == "checklist")

    @property
    def rare(self) -> list["Field | Group"]:
        return [part for part in self.parts if _is_folded(part.spec)]


def _is_folded(spec: Spec | None) -> bool:
    """The GM's own modifiers come up in play, and seldom before it."""
    return spec is not None and (spec.rare or (spec.shared and spec.situation))


@dataclass
class FormBuilder:
    """Makes one form's controls. `tickable` are words to tick, by path, and `names` by side.

    The `closed` names are shown, and cannot be ticked.
    """

    form: str
    fault: VadeError | None = None
    zone: tzinfo | None = None
    tickable: Mapping[str, Sequence[str]] = field(default_factory=dict)
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    closed: Collection[str] = ()
    given: list[str] = field(default_factory=list)
    placed: set[VadeError] = field(default_factory=set)
    places: Mapping[str, Place] = field(default_factory=dict)  # of a scene's cast, by path
    ruleset: Ruleset | None = None  # which says what each choice is worth

    def group(self, known: Iterable[Spec], values: Raw, path: str = "", label: str = "") -> Group:
        return Group(path, label, None, self._parts(known, values, path))

    def error_at(self, path: str) -> str:
        """What is wrong with the control at this path, if anything."""
        faults = self.fault.faults if self.fault else ()
        ours = [fault for fault in faults if f"{fault.field}.".startswith(f"{path}.")]
        self.placed.update(ours[:1])
        return ours[0].worded(BY_LABEL) if ours else ""

    @property
    def unplaced(self) -> list[VadeError]:
        """The faults that no control has shown."""
        faults = self.fault.faults if self.fault else ()
        return [fault for fault in faults if fault not in self.placed]

    def _parts(self, known: Iterable[Spec], values: Raw, at: str) -> list[Field | Group]:
        parts: list[Field | Group] = []
        for spec in known:
            path, value = f"{at}.{spec.key}".lstrip("."), values.get(spec.key)
            if spec.kind == "section":
                group = self._section(spec, value or {}, path)
                parts.append(replace(group, spec=spec, is_on=spec.optional and value is not None))
            elif spec.kind == "sections":
                parts.append(self._list(spec, path, value or []))
            else:
                if spec.key in values:
                    self.given.append(path)
                parts.append(self._field(spec, path, values.get(spec.key, default(spec))))
        return parts

    def _section(self, spec: Spec, values: Raw, path: str) -> Group:
        group = self.group(shown(spec.model), values, path, spec.label)
        if not (place := self.places.get(path)):
            return group
        recorded = [part for part in group.parts if part.spec and part.spec.key in place.locked]
        return replace(
            group,
            parts=[part for part in group.parts if part not in recorded],
            recorded=[part for part in recorded if part.is_set],
            place=to_carry(place.to_carry, self.zone),
        )

    def _list(self, spec: Spec, path: str, items: Sequence[Raw]) -> Group:
        rest, rows = list(items[MOST_ROWS:]), []
        for number, item in enumerate(items[:MOST_ROWS], 1):
            name = text(item.get("name"))
            row = self._section(spec, item, f"{path}.{number}")
            rows.append(replace(row, label=name or f"No. {number}", unnamed=not name))
        if f"{path}.1" in self.places:
            numbers = range(MOST_ROWS + 1, len(items) + 1)
            rest = [{PLACE: self.places[f"{path}.{number}"].to_carry} for number in numbers]
        carried = to_carry(rest, self.zone) if rest else ""
        group = Group(path, spec.label, spec, (), rows, carried, len(rest))
        return group if group.error else replace(group, own_error=self.error_at(path))

    def _field(self, spec: Spec, path: str, value: object) -> Field:
        names = self._names(spec)
        offered = self.tickable.get(path, names)
        if len(offered) > MOST_TICKS:
            offered = ()
        error, written = self.error_at(path), text(value, self.zone)
        options = [
            FieldChoice(each, each if names else words(each), closed=each in self.closed)
            for each in offered
        ]
        control = _control(spec)
        if offered:
            control = "select" if spec.kind == "text" else "ticks"
        return Field(
            path,
            f"{self.form}-{path}",
            spec,
            control,
            written,
            options or _options(self.ruleset.applied_to(spec) if self.ruleset else spec),
            error,
            is_set=written != text(default(spec)),
            suggests=self._suggests(spec, path),
        )

    def _suggests(self, spec: Spec, path: str) -> str:
        if path.removesuffix(".name") in self.places:
            return f"known-{path.partition('.')[0]}"
        return "cities" if spec.key == "city" and spec.shared else ""

    def _names(self, spec: Spec) -> Sequence[str]:
        """Whom a move's argument can name."""
        return self.names.get(spec.names, ()) if spec.names else ()


def _control(spec: Spec) -> str:
    match spec.kind:
        case "bool":
            return "select" if spec.optional or spec.required else "tick"
        case "choice":
            return "select"
        case "choices":
            return "checklist" if spec.meanings else "ticks"
        case "texts":
            return "lines"
    return "text"


def _options(spec: Spec) -> list[FieldChoice]:
    if spec.kind == "bool":
        return [FieldChoice("true", "Yes"), FieldChoice("false", "No")]
    options = []
    for choice in map(str, spec.choices):
        meaning = spec.meanings.get(choice, Meaning(""))
        # One that is only a number, such as whose die to mend, goes by its meaning.
        label = (choice.isdecimal() and meaning.text) or spec.label_of(choice)
        options.append(FieldChoice(choice, label, meaning.text, meaning.worth))
    return options
