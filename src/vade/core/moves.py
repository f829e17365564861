"""Moves, those that every game shares (T1-T3, T8, T9), and whose turn it is."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from dataclasses import field as data_field
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import Field

from vade.core.errors import BadInput
from vade.core.phrases import Phrase, Text, typed_or
from vade.core.schema.changes import Changes, as_json, from_json
from vade.core.schema.coerce import build
from vade.core.schema.fields import LONGEST_NAME, REQUIRED, Model, field
from vade.core.views.log import Term

LONGEST_POST = 20_000
Bonus = Annotated[int, Field(ge=-100, le=100)]  # what may be added to a roll


@cache
def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Move(Model):
    """A move is named by its class and explained by its docstring. Its fields are its arguments."""

    rule: ClassVar[str] = ""
    caption: ClassVar[str] = ""  # for its button, where the verb alone could be taken for another
    bare: ClassVar[str] = ""  # the argument that may be given without its key
    takes_dice: ClassVar[bool] = True  # it may roll, so a face offers a place for real dice
    waits_for_players: ClassVar[bool] = False  # each who has a seat rolls for themselves (T14)
    aliases: ClassVar[Mapping[str, str]] = {}  # other keys that a line may use
    dice_hint: ClassVar[str] = ""  # which real dice to type, with an example
    own_dice_hint: ClassVar[str] = ""  # for a player, who types only their own, if others roll too
    ends: ClassVar[str] = ""  # what a page asks before it is made, if it can end the scene
    asks_whom: ClassVar[bool] = False  # of several at whom it can be made, none is the usual one
    filler: ClassVar[bool] = False  # where it is all that is open, there is nothing to decide
    narrated: ClassVar[bool] = False  # even so, a player has their say in it
    talk: ClassVar[bool] = False  # any seat may make it at any time, and undo passes over it
    takes_text: ClassVar[bool] = False  # all the rest of a typed line is its `bare` argument

    @classmethod
    def verb(cls) -> str:
        return _snake_case(cls.__name__)

    @classmethod
    def help(cls) -> str:
        return " ".join((cls.__doc__ or "").split())


class Diceless(Move):
    """A move that never rolls."""

    takes_dice = False


class Rolling(Move):
    """A move that rolls (T2)."""

    bonus: Bonus = field(0, "Bonus", "For the mover, on this move only", rare=True, gm=True)


class Opposed(Rolling):
    """A move that both sides roll for (T2)."""

    against: Bonus = field(
        0, "Against", "For the other side, on this move only", rare=True, gm=True
    )


def this_move(bonus: int) -> Term:
    return Term("on this move", bonus)


class Set(Diceless):
    """Change any field, ruling or state figure: set PATH=VALUE. A list takes += and -=."""

    rule = "T1"
    changes: dict[str, Any] = field(REQUIRED, "Changes", "PATH=VALUE", longest=1000)

    @classmethod
    def of(cls, changes: Changes) -> "Set":
        if not changes:
            what = typed_or("Say what to change: set PATH=VALUE.", "Say what to change.")
            raise BadInput(Phrase.of(what), field="changes")
        return build(cls, {"changes": as_json(changes)})

    @property
    def parsed(self) -> Changes:
        return from_json(self.changes)


class Note(Diceless):
    """Add a line to the log, for the GM's eyes."""

    rule, bare, takes_text = "T3", "text", True
    text: str = field(REQUIRED, "Note")


class Advance(Move):
    """Move the campaign's clock, for every character."""

    rule, caption = "T8", "Advance the clock"
    to: str | None = field(None, "To", "2027-03-01 21:30, sunset, Sunday or full moon", longest=100)
    by: str | None = field(None, "By", "3 days, 2 weeks or 1 year", longest=100)


class Reveal(Diceless):
    """Let the players see a side's figures, the odds, the notes, true names, a hidden scene or
    the secret possessions.
    """

    rule, bare = "T9", "what"
    what: tuple[str, ...] = field(
        REQUIRED, "What", "Sides, odds, notes, names, possessions, scene or all", longest=20
    )
    to: str | None = field(None, "To", "Only this person's player", longest=LONGEST_NAME)
    for_good: bool = field(False, "For good", "In every scene of the campaign")
    hide: bool = field(False, "Hide again", rare=True)


class Say(Diceless):
    """Add a post that everyone reads. It keeps its paragraphs, *emphasis* and **strong**."""

    rule, bare, talk, takes_text = "T12", "text", True, True
    text: str = field(REQUIRED, "Words", longest=LONGEST_POST, has_lines=True)


class Whisper(Diceless):
    """Add a post that only the GM and one player read."""

    rule, bare, talk, takes_text = "T18", "text", True, True
    to: str | None = field(
        None, "To", "Whose player reads it", longest=LONGEST_NAME, gm=True, asked=True
    )
    text: str = field(REQUIRED, "Words", longest=LONGEST_POST, has_lines=True)


class RollDice(Move):
    """Roll any dice, such as 8d6 or d20+3. It changes nothing else."""

    rule, bare, talk = "T12", "what", True
    aliases: ClassVar = {"for": "why"}
    dice_hint = "The total of each kind of die, in order, with spaces between"
    what: str = field(REQUIRED, "Dice", "8d6, d20+3, 2½d6, 4d6k3 or d66", longest=200)
    why: str | None = field(None, "For", "Such as Horror Factor", longest=200)
    secret: bool = field(False, "In secret", "Only the roller and the GM see it")

    @classmethod
    def verb(cls) -> str:
        return "roll"


class Mend(Move):
    """Correct a typed die of the last move, and settle it again. Its other dice stand."""

    rule = "T13"
    old: str = field(REQUIRED, "Was typed", longest=300)
    new: str = field(REQUIRED, "Should be", longest=300)
    die: int | None = field(
        None, "Which typed die", "If two show the same: 1 is the first", low=1, high=1000, rare=True
    )


TABLE_MOVES: tuple[type[Move], ...] = (Set, Note, Advance, Reveal, Mend, Say, Whisper, RollDice)


def shared_moves(own: Iterable[type[Move]]) -> tuple[type[Move], ...]:
    """The moves of every table, but for those of which a game has its `own` of the same name."""
    taken = {move.verb() for move in own}
    return tuple(move for move in TABLE_MOVES if move.verb() not in taken)


Movers = dict[type[Move], tuple[str, ...]]  # the parts that may make each move; none is the GM


@dataclass(frozen=True)
class Turn:
    """Who is to move, and what is open.

    `moves` gives the parts that may make each open move, and none for a move of the GM's. The GM
    may make them all. `prompt` is public. `obvious` is what Enter does. `closed` says why a move
    that might be expected is not open. `targets` are whom a move can name, the usual one first.
    vade never makes a move by itself that is to be made `by_hand`.
    """

    prompt: str
    moves: Mapping[type[Move], tuple[str, ...]]
    side: str | None = None
    obvious: type[Move] | None = None
    outcome: str | None = None
    closed: Mapping[type[Move], Text] = data_field(default_factory=dict)
    verdict: str = ""  # what a screen calls the outcome, if something has since overturned it
    targets: Mapping[type[Move], Sequence[str]] = data_field(default_factory=dict)
    by_hand: Collection[type[Move]] = ()
