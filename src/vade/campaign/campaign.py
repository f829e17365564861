"""All that a face calls to play. Each call is one transaction, on disk when it returns."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from secrets import randbelow

from pydantic_core import to_jsonable_python

from vade.campaign import access, advance, backup, characters, records, referee, undo
from vade.campaign.journal import NO_SCENE, NONCES, Diff, Doc, Entry, EntryKind, StoredLine, Wanted
from vade.campaign.reader import BEST_PLAY, CampaignReader
from vade.campaign.world import World, inverse
from vade.core.dice.rolls import Dice, Die, DieWanted, one_roll
from vade.core.errors import Conflict, IllegalMove, VadeError, located
from vade.core.moves import Advance, Move, Set
from vade.core.phrases import Phrase
from vade.core.schema.changes import Changes, as_json
from vade.core.views.log import Line
from vade.core.views.visibility import GM, Seat, Shown
from vade.inputs.drafts import Draft, present


class Campaign(CampaignReader):
    """A campaign that can be played. With a `seed`, vade's own dice are repeatable."""

    def __init__(
        self, path: Path | None = None, *, create: bool = False, seed: int | None = None
    ) -> None:
        super().__init__(path, create=create)
        self._random = None if seed is None else Random(seed)

    @contextmanager
    def writing(self) -> Iterator[World]:
        """Whatever is written inside this is saved together, or not at all."""
        if not self.store.in_transaction:
            backup.before_writing(self.store)
        with self.store.transaction(write=True):
            yield World(self.store)

    def put_setting(self, key: str, doc: Doc | None) -> None:
        with self.writing():
            self.store.put_setting(key, doc)

    def assume_best_play(self, best: bool) -> None:
        """Choose what the odds on every screen assume. It is no move, and is not undone."""
        self.put_setting(BEST_PLAY, {"on": True} if best else None)

    def start(self, draft: Draft, *, fresh_names: bool = False) -> Entry:
        """Start a scene. With `fresh_names`, nobody in it is known to the campaign."""
        with self.writing() as world, located(draft.origin):
            if fresh_names:
                values = characters.with_fresh_names(world, draft.system, draft.values)
            else:
                values = characters.overridden(world, draft)
            values = characters.without_recorded(world, draft.system, values)
            args = {"system": draft.system.name, "values": values, "notes": draft.notes}
            entry = _entry(self.store.newest_scene() + 1, "start", referee.START, args)
            return self._perform(world, entry, Dice(random=self._random), ())

    def edit(
        self, system: str, side: str, name: str, changes: Changes, notes: Sequence[str] = ()
    ) -> Entry:
        """Add a character, or change one. `undo(NO_SCENE)` takes it back."""
        args = {
            "system": system,
            "side": side,
            "name": name,
            "changes": as_json(changes),
            "notes": notes,
        }
        with self._moving(NO_SCENE, None) as world:
            return self._perform(world, _entry(NO_SCENE, "move", referee.EDIT, args), Dice(), ())

    def play(
        self,
        number: int,
        move: Move,
        dice: Sequence[str] = (),
        *,
        ask: Collection[str] = (),
        seat: Seat = GM,
        follows: int | None = None,
    ) -> Entry:
        """Make a move with the `dice` that were typed. A player's go to their own rolls.

        If a side in `ask`, or in the scene's `table.real_dice`, has a roll left, the entry that
        comes back is `wanted`, and the move waits for `answer`. NO_SCENE takes Advance, and Set
        for the place.
        """
        with self._moving(number, follows, seat) as world:
            if (last := self.last(number)) and last.wanted:
                raise IllegalMove(
                    f"{last.verb} is waiting for a die. Roll it, or have the GM cancel."
                )
            mover, typist = None, None
            if number != NO_SCENE:
                scene = records.load(world, number)
                mover = access.mover(scene, move, seat)
                typist = None if seat.gm else access.seated(scene, seat)
                ask = {*scene.table.real_dice, *(s for s in ask if typist is None or s in typist)}
            elif not (seat.gm and isinstance(move, Advance | Set)):
                raise IllegalMove("That move needs a scene.")
            if isinstance(move, Advance):  # now, and not once its dice have been asked for
                self._refuse_if_clock_held(number)
            entry = _entry(number, "move", move.verb(), move.model_dump(exclude_unset=True), mover)
            return self._perform(
                world, entry, Dice(dice, ask=ask, typist=typist, random=self._random), ask
            )

    def answer(
        self, number: int, dice: Sequence[str], *, seat: Seat = GM, follows: int | None = None
    ) -> Entry:
        """Give the die that a move waits for, and any after it. With none, vade rolls that one."""
        with self._moving(number, follows, seat) as world:
            if not ((last := self.last(number)) and (wanted := last.wanted)):
                raise IllegalMove("No move is waiting for a die.")
            typist = None if seat.gm else access.seated(records.load(world, number), seat)
            if typist is not None and wanted.side not in typist:
                raise IllegalMove("That is not your roll.")
            typed = one_roll(dice, Die.read(wanted.die))
            source = Dice(
                typed or [""], replay=last.rolls, ask=wanted.ask, typist=typist, random=self._random
            )
            return self._perform(
                world, _entry(number, "move", last.verb, last.args, last.mover), source, wanted.ask
            )

    def undo(self, number: int, *, follows: int | None = None) -> Entry:
        """Take back the last move or, if one is waiting for a die, cancel that."""
        with self._moving(number, follows) as world:
            if (last := self.last(number)) and last.wanted:
                return self.store.append(_entry(number, "cancel", last.verb))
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
            records.scene_doc(world, number)
            if not (top := self.top(number)) or top.kind != "start":
                raise IllegalMove(f"Scene {number} has moves. Undo them first.")
            self.store.drop_undone(number)
            return self._restand(world, top, "undo", inverse(top.changes), "dropped")

    @contextmanager
    def _moving(self, number: int, follows: int | None, seat: Seat = GM) -> Iterator[World]:
        with self.writing() as world:
            if follows is not None and follows != self.head(number):
                raise Conflict("Someone else has moved in this scene. Look again, then move.")
            try:
                yield world
            except VadeError as error:
                if seat.gm or not error.about:
                    raise
                raise self.position(number).sight(seat).refusal(error) from None

    def _perform(self, world: World, entry: Entry, dice: Dice, ask: Collection[str]) -> Entry:
        log: list[Shown[Line]] = []
        result: Doc
        try:
            referee.perform(world, entry, dice, log)
            result = {"standing": "live", "changes": self._write(world, entry.scene)}
            self.store.drop_undone(entry.scene)
        except DieWanted as wanted:
            result = {"kind": "wait", "wanted": self._wanted(entry.scene, wanted, ask)}
        dice.refuse_leftovers()
        result |= {"rolls": tuple(dice.rolled), "lines": tuple(map(StoredLine.of, log))}
        return self.store.append(entry.model_copy(update=result))

    def _wanted(self, number: int, wanted: DieWanted, ask: Collection[str]) -> Wanted:
        # An advance also rolls for characters of other scenes, who are not these players' to roll.
        cast = records.load(World(self.store), number).cast() if number != NO_SCENE else ()
        side = wanted.by.side if any(who.roller == wanted.by for who in cast) else ""
        return Wanted(
            die=str(wanted.die),
            side=side,
            name=str(Phrase.of(wanted.by).as_sentence()),
            why=wanted.why,
            ask=tuple(sorted(ask)),
        )

    def _refuse_if_clock_held(self, number: int) -> None:
        elsewhere = [entry for entry in self.store.waiting() if entry.scene != number]
        advance.refuse_if_held_up(World(self.store), elsewhere)

    def _write(self, world: World, number: int) -> Diff:
        diff = world.diff()
        if undo.moves_clock(diff):
            self._refuse_if_clock_held(number)
        for key in diff:
            self.store.put_document(key, world.document(key))
        return diff

    def _restand(
        self, world: World, entry: Entry, kind: EntryKind, diff: Diff, standing: str
    ) -> Entry:
        undo.refuse_if_blocked(self.store, world, entry, diff, kind)
        world.apply(diff)
        self.store.restand(entry, standing)
        result = {"changes": self._write(world, entry.scene), "target": entry.id}
        return self.store.append(_entry(entry.scene, kind, entry.verb).model_copy(update=result))


def _entry(
    scene: int, kind: EntryKind, verb: str, args: Doc | None = None, mover: str | None = None
) -> Entry:
    return Entry(
        scene=scene,
        kind=kind,
        at=present(),
        verb=verb,
        args=to_jsonable_python(args or {}),
        mover=mover,
        nonce=randbelow(NONCES),
    )
