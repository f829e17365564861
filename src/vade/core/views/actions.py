"""What a tap on a shape does. Each comes to a move, which the campaign checks like any other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from vade.core.moves import Move, Set
from vade.core.scene import Character
from vade.core.schema.changes import Change, as_json


@dataclass(frozen=True)
class Action:
    """A move with some arguments `given`.

    It is made at one tap, unless it `asks` for arguments or still lacks one that it needs. What is
    both given and asked for is a suggestion. A `closed` action is shown, but cannot be tapped.
    """

    label: str
    move: type[Move]
    given: Mapping[str, object] = field(default_factory=dict)
    asks: Sequence[str] = ()
    closed: bool = False


def changing(label: str, *changes: Change) -> Action:
    """The GM's action that makes these changes at one tap."""
    return Action(label, Set, {"changes": as_json(changes)})


@dataclass(frozen=True, init=False)
class Edit:
    """Asks the GM for new values of some fields, by their paths.

    Of a field of named numbers it asks for one `entry` or, with none, for a new name and number.
    """

    paths: tuple[str, ...]
    label: str
    entry: str

    def __init__(self, *paths: str, label: str = "Change", entry: str = "") -> None:
        vars(self).update(paths=paths, label=label, entry=entry)


Actions = Sequence[Action | Edit]


def path_of(who: Character) -> str:
    return f"{who.side}.{who.called}" if who.in_list else who.side


def edit(who: Character, *keys: str, label: str = "Change", entry: str = "") -> Edit:
    """Of some of a character's own fields."""
    return Edit(*(f"{path_of(who)}.{key}" for key in keys), label=label, entry=entry)
