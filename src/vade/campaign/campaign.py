"""Each thing that can be done to a campaign, as one transaction that is on disk when it returns."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import wraps
from typing import ParamSpec

from vade.campaign import rulesets
from vade.campaign.people import casting, editing
from vade.campaign.play import mending, referee
from vade.campaign.scenes import prepared, scenes
from vade.campaign.secrets import access
from vade.campaign.secrets.secrecy import Secrets
from vade.campaign.storage.journal import NO_SCENE, ByVade, Doc, Entry, new_entry
from vade.campaign.storage.world import World, inverse
from vade.campaign.time import clock, routines
from vade.campaign.writer import CampaignWriter, Overtaken
from vade.core.dice.rolls import Dice, Die, Kept, one_roll, read_faces
from vade.core.errors import BadInput, IllegalMove, located
from vade.core.moves import TABLE_MOVES, Advance, Mend, Move, Set
from vade.core.parts import covers
from vade.core.schema.changes import Change, Changes, as_json
from vade.core.schema.coerce import Raw
from vade.core.views.visibility import GM, Seat
from vade.inputs.drafts import Draft

SWITCHES = ("real_dice", "players_roll", "foe_plays")
MOST_TRIES = 3

P = ParamSpec("P")


def _again_if_overtaken(move: Callable[P, Entry]) -> Callable[P, Entry]:
    """A move that others made while an advance was worked out comes first, and it follows."""

    @wraps(move)
    def patient(*args: P.args, **options: P.kwargs) -> Entry:
        for _ in range(MOST_TRIES - 1):
            with suppress(Overtaken):
                return move(*args, **options)
        return move(*args, **options)

    return patient


class Campaign(CampaignWriter):
    """A campaign that can be played. With a `seed`, vade's own dice are repeatable."""

    def put_setting(self, key: str, doc: Doc | None) -> None:
        with self.writing():
            self.store.put_setting(key, doc)

    def start(self, draft: Draft, *, fresh_names: bool = False) -> Entry:
        """Start a scene. With `fresh_names`, nobody in it is known to the campaign."""
        with self.writing() as world, located(draft.origin):
            draft = casting.with_fresh_names(world, draft) if fresh_names else draft
            values = routines.at_start(world, draft, casting.given(world, draft))
            args = _draft_args(world, draft, values)
            if draft.prepared:
                args["prepared"] = draft.prepared
            entry = new_entry(self.store.newest_scene() + 1, "start", referee.START, args)
            return self._perform(world, entry, Dice(random=self._random))

    # What is done outside any scene. `undo(NO_SCENE)` takes each of these back.

    def edit(
        self,
        system: str,
        side: str,
        name: str,
        changes: Changes,
        notes: Sequence[str] = (),
        *,
        new: bool = False,
        portrait: str | None = None,
    ) -> Entry:
        """Change a character, or add one. One who is `new` must not be known already."""
        args: Doc = {"system": system, "side": side, "name": name, "changes": as_json(changes)}
        args |= {"notes": notes, "new": new, "portrait": portrait}
        return self.outside(editing.EDIT, args)

    def set_date(self, given: Raw) -> Entry:
        """Put the clock to the `now` that is given, and the campaign in any place that is (T8)."""
        with self.writing():
            if self.has_advanced():
                raise IllegalMove(
                    "Time has passed in this campaign, so its date is fixed (T8). Advance to a "
                    "later one, or undo the advances first."
                )
            return self.outside(clock.DATE, given)

    def prepare(self, title: str, draft: Draft, *, replaces: str = "") -> Entry:
        """Keep a scene for later. What it leaves to the records, it takes from them then (T16)."""
        with self.writing() as world, located(draft.origin):
            self.preview(draft).scene()  # or refuse it now, and not on the night
            args = _draft_args(world, draft, casting.given(world, draft))
            return self.outside(prepared.PREPARE, args | {"title": title, "replaces": replaces})

    def outside(self, verb: str, args: Doc) -> Entry:
        """Do one of the things that `referee.OUTSIDE_ANY_SCENE` lists."""
        with self._moving(NO_SCENE, None) as world:
            return self._perform(world, new_entry(NO_SCENE, "move", verb, args), Dice())

    # The controls of a page or of Discord, which undo passes over (T4).

    def hand_over(self, number: int, part: str, to_players: bool = True) -> Entry:
        """Have a player run this part, in that character's later scenes too, or take it back."""
        return self.aside(number, referee.SEAT, {"part": part, "to_players": to_players})

    def switch(self, number: int, key: str, value: object) -> Entry:
        """Say who rolls real dice, whether players are waited for, or if the foe plays itself."""
        if key not in SWITCHES:
            raise BadInput("There is no such switch.")
        args = Set.of([Change.set(f"table.{key}", value)]).model_dump()
        return self.aside(number, referee.SWITCH, args)

    def aside(self, number: int, verb: str, args: Doc) -> Entry:
        with self._moving(number, None) as world:
            return self._perform(world, new_entry(number, "aside", verb, args), Dice())

    # Play

    @_again_if_overtaken
    def play(
        self,
        number: int,
        move: Move,
        dice: Sequence[str] = (),
        *,
        ask: Collection[str] = (),
        seat: Seat = GM,
        seated: Collection[str] = (),
        follows: int | None = None,
        by_vade: ByVade = "",
    ) -> Entry:
        """Make a move with the `dice` that were typed. A player's go to their own rolls.

        If a side in `ask`, or in the scene's `table.real_dice`, has a roll left, the entry that
        comes back is `wanted`, and the move waits for `answer`. Some moves wait too for the parts
        whose players are `seated` (T14). NO_SCENE takes Advance, and Set for the place.
        """
        follows, is_games = None if move.talk else follows, type(move) not in TABLE_MOVES
        with self._moving(number, follows, seat, past_secrets=is_games) as world:
            if number == NO_SCENE:
                source = Dice(dice, ask=ask, random=self._random)
                return self._play_outside(world, move, source, seat)
            scene, mover, typist = scenes.load(world, number), None, None
            if not seat.gm:
                secrets = Secrets.of(world, number, scene)
                typist = secrets.parts_of(seat)
                mover = access.mover(scene, move, typist, secrets.person_of(seat))
                move = access.with_true_names(world, scene, move, secrets.sight(seat).aliases)
                ask = typist if ask else ()  # a player asks only for their own dice
            args = move.model_dump(exclude_unset=True)
            entry = new_entry(number, "aside" if move.talk else "move", move.verb(), args, mover)
            if move.talk:
                return self._perform(world, entry, Dice(dice, random=self._random))
            source = Dice(
                dice,
                ask={*scene.table.real_dice, *ask},
                ask_once=access.waited_for(scene, move, seated, mover),
                typist=typist,
                random=self._random,
            )
            if isinstance(move, Mend):
                return self._mend(entry, source)
            self._refuse_if_held_up(number, move, mover)
            if by_vade and (last := self.last(number)):
                entry = entry.but(by_vade=by_vade, spare=last.spare)
            return self._perform(world, entry, source, by_player=not seat.gm)

    def catch_up(self, number: int) -> Entry:
        """Give a running scene the campaign's house numbers and rulings (T17)."""
        with self._moving(number, None) as world:
            self._refuse_if_held_up(number, Move(), None)
            entry = new_entry(number, "move", rulesets.KEEP)
            return self._perform(world, entry, Dice(random=self._random))

    def _play_outside(self, world: World, move: Move, dice: Dice, seat: Seat) -> Entry:
        if not (seat.gm and isinstance(move, Advance | Set)):
            raise IllegalMove("That move needs a scene.")
        self._refuse_if_held_up(NO_SCENE, move, None)
        entry = new_entry(NO_SCENE, "move", move.verb(), move.model_dump(exclude_unset=True))
        return self._perform(world, entry, dice)

    def _refuse_if_held_up(self, number: int, move: Move, mover: str | None) -> None:
        last = self.last(number)
        if last and last.wanted and not access.may_interrupt(last, type(move), mover):
            raise IllegalMove(f"{last.verb} is waiting for a die. Roll it, or have the GM cancel.")
        if isinstance(move, Advance):  # now, and not once its dice have been asked for
            self._refuse_if_clock_held(number)

    def _mend(self, entry: Entry, dice: Dice) -> Entry:
        """What vade has played since is taken back, and its dice are kept for when it is again."""
        if not (found := mending.mendable(self.store, entry.scene)):
            raise IllegalMove(
                "Nobody typed a die in the last move. Those that vade rolled stand (T13)."
            )
        spare: Kept = list(next(iter(found.since), found.move).spare)
        for later in found.since:
            self.undo(entry.scene)
            if not later.wanted:
                spare[:0] = mending.purposed(World(self.store), later, later.rolls)
        if wanted := found.move.wanted:
            dice.go_on_waiting(wanted.ask, wanted.ask_once, wanted.held)
        entry = entry.but(target=found.move.id, spare=tuple(spare))
        return self._perform(World(self.store), entry, dice)

    @_again_if_overtaken
    def answer(
        self, number: int, dice: Sequence[str], *, seat: Seat = GM, follows: int | None = None
    ) -> Entry:
        """Give the die that a move waits for, and any after it. With none, vade rolls that one."""
        with self._moving(number, follows, seat, past_secrets=True) as world:
            if not ((last := self.last(number)) and (wanted := last.wanted)):
                raise IllegalMove("No move is waiting for a die.")
            typist = None if seat.gm else self.position(number).parts_of(seat)
            if typist is not None and not covers(typist, wanted.side):
                raise IllegalMove("That is not your roll.")
            if typed := one_roll(dice, die := Die.read(wanted.die)):
                read_faces(typed[0], die)  # no other die is at stake yet, so it can be refused
            source = Dice(typed or [""], replay=last.rolls, typist=typist, random=self._random)
            source.go_on_waiting(wanted.ask, wanted.ask_once, wanted.held)
            entry = new_entry(number, "move", last.verb, last.args, last.mover)
            entry = entry.but(target=last.target, by_vade=last.by_vade, spare=last.spare)
            return self._perform(world, entry, source, by_player=not seat.gm)

    def undo(self, number: int, *, follows: int | None = None) -> Entry:
        """Take back the last move or, if one is waiting for a die, cancel that."""
        with self._moving(number, follows) as world:
            if (last := self.last(number)) and last.wanted:
                return self.store.append(new_entry(number, "cancel", last.verb))
            if not (top := self.top(number)) or top.kind != "move":
                raise IllegalMove("There is no move to undo.")
            return self._restand(world, top, "undo", inverse(top.changes), "undone")

    def redo(self, number: int, *, follows: int | None = None) -> Entry:
        with self._moving(number, follows) as world:
            if (last := self.last(number)) and last.wanted:
                raise IllegalMove(f"{last.verb} is waiting for a die. Roll it, or undo.")
            if not (undone := next(self.store.entries(number, "undone"), None)):
                raise IllegalMove("There is no move to redo.")
            return self._restand(world, undone, "redo", undone.changes, "live")

    def discard(self, number: int) -> Entry:
        """Take back a scene that has no moves, with what its start did to the records."""
        with self._moving(number, None) as world:
            scenes.scene_doc(world, number)
            if not (top := self.top(number)) or top.kind != "start":
                raise IllegalMove(f"Scene {number} has moves. Undo them first.")
            self.store.drop_undone(number)
            return self._restand(world, top, "undo", inverse(top.changes), "dropped")


def _draft_args(world: World, draft: Draft, values: Raw) -> Doc:
    """What an entry keeps of a draft: nothing that a record has too."""
    values = casting.differences(world, draft.system, values)
    args = {"system": draft.system.name, "values": values, "notes": draft.notes}
    return args | ({"follows": draft.follows} if draft.follows else {})
