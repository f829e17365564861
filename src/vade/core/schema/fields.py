"""Typed models for scenes and moves. Files, forms, help and the manual all derive from them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from dataclasses import field as data_field
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field
from pydantic.fields import FieldInfo

from vade.core.phrases import FieldName, uncited
from vade.core.text import as_label, listed

V = TypeVar("V")

REQUIRED: Any = ...
LONGEST_NAME = 200
LONGEST_LIST = 1000
LONGEST_NOTES = 20_000


class Model(BaseModel):
    """An immutable group of fields."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False, str_max_length=2000
    )

    def but(self, **changes: object) -> Self:
        """A copy with these fields changed. Raises TypeError for a field that it does not have."""
        if unknown := changes.keys() - type(self).__pydantic_fields__.keys():
            raise TypeError(f"{type(self).__name__} has no field {min(unknown)}")
        # What `model_copy` does, several times faster: a forecast makes millions of copies.
        copy = object.__new__(type(self))
        assign = object.__setattr__
        assign(copy, "__dict__", self.__dict__ | changes)
        assign(copy, "__pydantic_fields_set__", self.__pydantic_fields_set__.union(changes))
        assign(copy, "__pydantic_extra__", None)
        assign(copy, "__pydantic_private__", self.__pydantic_private__)
        return copy


class Named(dict[str, V]):
    """Values by name that are never changed in place, so that their model can be hashed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


class Meaning(NamedTuple):
    """What one of a field's choices stands for, and what it adds to a roll."""

    text: str
    worth: int = 0

    def __str__(self) -> str:
        return f"{self.worth:+} {self.text}" if self.worth else self.text


HoldEnd = Literal["", "holder", "host"]


@dataclass(kw_only=True)
class Marks:
    """What can be said of a field, beyond its type and its range."""

    rare: bool = False  # a form folds it away
    hidden: bool = False  # a form leaves it out
    has_lines: bool = False  # a text keeps its line breaks
    shared: bool = False  # vade gives it to every game
    stored: bool = True  # if false, it is a way to say something that is kept otherwise
    told: bool = False  # its game tells of a change to it, in its own words
    says: tuple[str, ...] = ()  # how a change to off and to on is told, after the character's name
    # A character's field is on their sheet, unless it is one of these (T6).
    lasting: bool = False
    personal: bool = False  # a person has one value of it, in every game
    situation: bool = False
    on_sheet: tuple[str, ...] = ()  # those of a situation's choices that describe the person
    holds: HoldEnd = ""  # it names the other end of a possession (T7)
    # For a move's arguments.
    gm: bool = False  # no player may give it
    asked: bool = False  # a page and Discord ask for it, though a script may leave it out
    one: bool = False  # it takes one name, and is a list only because a name may have commas
    peers: str = ""  # it names someone outside the scene who has played this side
    along: str = ""  # a field beside it that planning moves too, while the two are equal
    names: str = ""  # the side whose characters it names, so that it follows a new name or an alias
    unit: str = ""  # what may be typed after the number
    meanings: Mapping[str, Meaning] = data_field(default_factory=dict)  # of each choice
    readings: Mapping[str, str] = data_field(default_factory=dict)  # a ruling's, as clauses


@dataclass(frozen=True, eq=False)
class _Marked:
    marks: Mapping[str, object]


def field(
    default: Any,
    label: str,
    help: str = "",
    *,
    low: float | None = None,
    high: float | None = None,
    longest: int | None = None,
    **marks: object,
) -> Any:
    """Declare a field, with any `Marks`.

    A `default` of `...` makes it required, and a class makes one of those.
    """
    if unknown := marks.keys() - Marks.__annotations__.keys():
        raise TypeError(f"field() got an unexpected keyword argument {min(unknown)!r}")
    made = {"default_factory": default} if isinstance(default, type) else {"default": default}
    info: Any = Field(**made, title=label, description=help, ge=low, le=high, max_length=longest)
    info.metadata.append(_Marked(marks))
    return info


def like(model: type[Model], key: str, help: str = "", **marks: Any) -> Any:
    """Declare an optional stand-in for one of a model's fields, with its label and its limits."""
    spec = specs(model)[key]
    return field(
        None, spec.label, help, low=spec.low, high=spec.high, longest=spec.longest, **marks
    )


Kind = Literal[
    "int", "float", "bool", "text", "moment", "choice",  # one value
    "choices", "texts", "ratings", "moments",  # several
    "section", "sections",  # models
]  # fmt: skip
_SINGLE: dict[object, Kind] = {
    int: "int", float: "float", bool: "bool", str: "text", datetime: "moment",
}  # fmt: skip
_SEVERAL: dict[Kind, Kind] = {"text": "texts", "choice": "choices", "section": "sections"}


@dataclass
class Spec(Marks):
    """What there is to know about a field. A number may have `choices` too: words that it takes.

    `cited` is its `help` with the numbers of the rules, which only the reference has use for.
    """

    key: str
    label: str
    help: str
    default: Any
    required: bool
    kind: Kind = "text"
    optional: bool = False
    choices: tuple[Any, ...] = ()
    model: type[Model] = Model
    low: float | None = None
    high: float | None = None
    longest: int | None = None
    cited: str = ""

    def label_of(self, choice: object) -> str:
        """What a page calls one of its choices."""
        return as_label(self.readings.get(str(choice), choice))

    @property
    def expects(self) -> str:
        """What would be right, as in "give a whole number from 0 to 200"."""
        span = "" if self.low is None else f" from {self.low:,}"
        span += "" if self.high is None else f" to {self.high:,}"
        words = [str(choice) for choice in self.choices]
        most = self.longest or LONGEST_LIST
        ratings = "holy water:2, the bells:-1" if self.shared else "fear:12, desire:5"
        return {
            "int": " or ".join([f"a whole number{span}", *words]),
            "float": f"a number{span}",
            "bool": "true or false",
            "text": f"text of up to {self.longest or 2000:,} characters",
            "moment": "a date such as 2027-03-01 21:30",
            "choice": listed(words, "or", most=12),
            "choices": f"any of {listed(words, most=12)}",
            "texts": f"a list of up to {most:,} short texts",
            "ratings": f"names with whole numbers{span}, such as {ratings}",
            "moments": "names with dates",
            "section": "its own fields, each with a value",
            "sections": f"a list of up to {most:,} entries, each with its own fields",
        }[self.kind]


@cache
def specs(model: type[Model]) -> Mapping[str, Spec]:
    """The model's own fields, by key."""
    found = {}
    for key, info in model.model_fields.items():
        required = info.is_required()
        default = None if required or info.default_factory else info.default
        label, cited = info.title or as_label(key), info.description or ""
        help = uncited(cited)
        found[key] = spec = Spec(key, label, help, default, required, cited=cited)
        _read_type(spec, info.annotation)
        _read_marks(spec, info.metadata)
    return found


def field_name(model: type[Model], key: str) -> FieldName:
    """One of the model's fields, to speak of in a Phrase."""
    return FieldName(key, specs(model)[key].label)


def leaves(model: type[Model], prefix: str = "") -> Iterator[tuple[str, Spec]]:
    """Every field by its path, through sections but not through lists of them."""
    for key, spec in specs(model).items():
        if spec.kind == "section":
            yield from leaves(spec.model, f"{prefix}{key}.")
        else:
            yield prefix + key, spec


def _read_type(spec: Spec, annotation: Any) -> None:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        _read_type(spec, args[0])
        _read_marks(spec, args[1:])
    elif origin in (Union, UnionType):
        spec.optional = NoneType in args
        for arg in reversed(args):  # the first one names the kind
            if arg is not NoneType:
                _read_type(spec, arg)
    elif origin is Literal:
        spec.kind, spec.choices = "choice", args
    elif origin is tuple:
        _read_type(spec, args[0])
        spec.kind = _SEVERAL.get(spec.kind, "texts")
    elif origin is dict:
        _read_type(spec, args[1])
        spec.kind = "moments" if spec.kind == "moment" else "ratings"
    elif isinstance(annotation, type) and issubclass(annotation, Model):
        spec.kind, spec.model = "section", annotation
    else:
        spec.kind = _SINGLE.get(annotation, "text")


def _read_marks(spec: Spec, marks: Any) -> None:
    for mark in marks:
        if isinstance(mark, FieldInfo):
            _read_marks(spec, mark.metadata)
        elif isinstance(mark, _Marked):
            vars(spec).update(mark.marks)
        else:
            spec.low = getattr(mark, "ge", spec.low)
            spec.high = getattr(mark, "le", spec.high)
            spec.longest = getattr(mark, "max_length", spec.longest)
