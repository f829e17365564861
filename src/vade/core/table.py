"""All that a rule can reach: dice, the log, and characters who are not in its scene."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

from vade.core.dice.rolls import Dice, Die
from vade.core.errors import IllegalMove
from vade.core.phrases import Mention, Phrase, Text
from vade.core.views.log import Effect, Event, LineKind, Roll, Term
from vade.core.views.visibility import GM_ONLY

if TYPE_CHECKING:
    from vade.core.scene import Character

T = TypeVar("T")
A = TypeVar("A", bound=Hashable)
R = TypeVar("R")
C = TypeVar("C", bound="Character")


class Records(Protocol):
    """The campaign's characters of one game."""

    def recall(self, role: type[C], name: str) -> C | None: ...

    def keep(self, character: "Character") -> None: ...

    def is_dead(self, name: str) -> bool: ...

    def ruleset_of(self, name: str) -> Any: ...


def dead_refusal(who: Mention) -> IllegalMove:
    return IllegalMove(Phrase("{} is dead (T7).", who), about=(GM_ONLY,))


class Table:
    """The table that a move is played at. `mover` is the side that made it, or None for the GM."""

    def __init__(
        self, dice: Dice, records: Records | None = None, mover: str | None = None
    ) -> None:
        self._dice, self._records = dice, records
        self.mover = mover
        self.events: list[Event] = []
        self.clock_stopped = False

    def roll(self, die: Die, by: Mention, why: str, rule: str) -> int:
        """Roll, and log it. `why` follows "Ann rolls 3d6", as in "to press"."""
        self.refuse_dead(by)
        rolled = self._dice.roll(die.all_counting(), by, why)
        self.events.append(Roll(by, why, rule, rolled))
        return rolled.total

    def explain(
        self,
        *,
        target: Sequence[Term] = (),
        added: Sequence[Term] = (),
        margin: int | None = None,
        verdict: str = "",
        about: tuple[str, ...] = (),
    ) -> None:
        """Show the sums of the last roll. `about` names other sides whose figures they use."""
        roll = self._last_roll()
        roll.target, roll.added, roll.margin = target, added, margin
        roll.verdict, roll.about = verdict, about

    def rolled_for(self, parts: tuple[str, ...]) -> None:
        """The last roll was made on behalf of these, and is as secret as they are."""
        self._last_roll().whose = parts

    def _last_roll(self) -> Roll:
        return next(event for event in reversed(self.events) if isinstance(event, Roll))

    def tell(
        self,
        rule: str,
        text: Text,
        *,
        about: tuple[str, ...] = (),
        otherwise: Text = "",
        kind: LineKind = "effect",
    ) -> None:
        """Log a line. If it gives away the secrets `about` a side, players read `otherwise`."""
        self.events.append(Effect(rule, text, about, otherwise, kind))

    def settle(self, rule: Callable[..., T], *args: Hashable) -> T:
        """`rule(*args, table)`, for a rule that depends on nothing else.

        The odds then work it out once and treat it as a single die.
        """
        return rule(*args, self)

    def pair(
        self, rule: Callable[[A, Self], R], first: A, second: A, judge: Callable[[R, R], T]
    ) -> T:
        """Run `rule` for `first` and then for `second`, and `judge` the two results.

        The odds then judge each pair of results without running the rule again.
        """
        return judge(rule(first, self), rule(second, self))

    def recall(self, role: type[C], name: str) -> C | None:
        """The campaign's character of this name, if they have played this role."""
        return self._records.recall(role, name) if self._records else None

    def ruleset_of(self, name: str) -> Any:
        """The house numbers and rulings that someone who was recalled lives by."""
        assert self._records
        return self._records.ruleset_of(name)

    def refuse_dead(self, who: Mention) -> None:
        """They may have died in another game, and in a scene that players do not know of (T7)."""
        if who.named and self._records and self._records.is_dead(who.called):
            raise dead_refusal(who)

    def keep(self, character: "Character") -> None:
        """Record a change to a character who is not in the scene."""
        if self._records:
            self._records.keep(character)

    def never_asking(self) -> AbstractContextManager[None]:
        """Inside this, a die that was not typed is rolled by vade, whoever rolls real dice."""
        return self._dice.never_asking()

    def stop_clock(self) -> None:
        """End an advance at the present moment."""
        self.clock_stopped = True


class Unlogged(Table):
    """A table for working out odds, where nobody reads the log."""

    def roll(self, die: Die, by: Mention, why: str, rule: str) -> int:
        return self._dice.roll(die, by, why).total

    def explain(self, **sums: object) -> None:
        pass

    def rolled_for(self, parts: tuple[str, ...]) -> None:
        pass

    def tell(self, rule: str, text: Text, **secrecy: object) -> None:
        pass
