"""All that a face calls to play. Each call is one transaction, on disk when it returns."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from secrets import randbelow
from typing import Any, Self

from pydantic_core import to_jsonable_python

from vade.campaign import advance, backup, characters, records, referee, undo
from vade.campaign.journal import NO_SCENE, NONCES, Diff, Doc, Entry, StoredLine, Wanted
from vade.campaign.store import Store
from vade.campaign.what_if import Underway, Unstarted
from vade.campaign.world import World, inverse
from vade.core.dice.rolls import Dice, Die, DieWanted, one_roll
from vade.core.errors import Conflict, IllegalMove, VadeError, located
from vade.core.moves import Advance, Move, Set
from vade.core.phrases import Phrase
from vade.core.scene import Scene
from vade.core.schema.changes import Changes, as_json
from vade.core.system import System
from vade.core.table import Table
from vade.core.time.calendar import Calendar
from vade.core.views.log import Line
from vade.core.views.visibility import GM, Seat, Shown, Sight
from vade.inputs.drafts import Draft, first_calendar, present, system_of, title

BEST_PLAY = "best play"


@dataclass(frozen=True)
class Position:
    """A scene as it stands. A move that `follows` another entry than `head` is stale."""

    number: int
    scene: Scene
    head: int
    waiting: Entry | None
    can_undo: bool
    can_redo: bool
    players_see: Sight
    assumes_best_play: bool  # of the odds on its screens; otherwise they take the scene's tactics

    @property
    def system(self) -> System[Scene]:
        return system_of(self.scene)

    @property
    def title(self) -> str:
        return str(title(self.scene))

    def sight(self, seat: Seat) -> Sight:
        return Sight(None) if seat.gm else self.players_see


class Campaign:
    """A campaign file or, with no path, a campaign in memory. Use it from one thread at a time."""

    def __init__(
        self, path: Path | None = None, *, create: bool = False, seed: int | None = None
    ) -> None:
        self.store = Store(path, create or path is None)
        self._random = None if seed is None else Random(seed)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.store.close()

    @contextmanager
    def reading(self) -> Iterator[World]:
        """Reads inside this see the campaign at one moment. Writers wait, so keep it short."""
        with self.store.transaction(write=False):
            yield World(self.store)

    @contextmanager
    def writing(self) -> Iterator[World]:
        """Whatever is written inside this is saved together, or not at all."""
        if not self.store.in_transaction:
            backup.before_writing(self.store)
        with self.store.transaction(write=True):
            yield World(self.store)

    def snapshot(self) -> "Campaign":
        """A private copy, to read at length while play goes on. Close it afterwards."""
        snapshot = copy(self)
        snapshot.store = self.store.copy()
        return snapshot

    def documents(self) -> World:
        """The clock, scenes and characters as they are now, to use with no lock held."""
        with self.reading():
            return World.of(self.store.documents())

    # Looking

    def revision(self) -> object:
        """Changes whenever a screen would, whichever process or swap of the file is the cause."""
        with self.reading():
            return self.head(None), self.setting(BEST_PLAY)

    def head(self, number: int | None) -> int:
        """What the next move in a scene `follows`."""
        last = self.last(number)
        return last.stamp if last else 0

    def scenes(self) -> list[int]:
        with self.reading() as world:
            return sorted(
                int(key.removeprefix(records.SCENES)) for key in world.documents(records.SCENES)
            )

    def latest(self) -> int | None:
        with self.reading() as world:
            numbers = range(self.store.newest_scene(), NO_SCENE, -1)
            return next((n for n in numbers if world.document(records.scene_key(n))), None)

    def position(self, number: int) -> Position:
        with self.reading() as world:
            scene, last, top = records.load(world, number), self.last(number), self._top(number)
            return Position(
                number,
                scene,
                last.stamp if last else 0,
                last if last and last.wanted else None,
                bool(top and top.kind == "move"),
                next(self.store.entries(number, "undone"), None) is not None,
                referee.sight(world, scene, Seat()),
                bool(self.store.setting(BEST_PLAY)),
            )

    def last(self, number: int | None) -> Entry | None:
        """The scene's newest entry, of any kind."""
        with self.reading():
            return next(self.store.entries(number, newest_first=True), None)

    def log(self, number: int | None, most: int | None = None) -> list[Entry]:
        """The last starts and moves of a scene, or of them all, oldest first. Undone ones too."""
        with self.reading():
            entries = self.store.entries(number, newest_first=True)
            return list(islice((entry for entry in entries if entry.standing), most))[::-1]

    def history(self, number: int, most: int) -> list[Scene]:
        """The scene before each of its last moves, and as it is now."""
        with self.reading() as world:
            entries = list(islice(self.store.entries(number, "live", newest_first=True), most))
            keys = {records.CLOCK, records.scene_key(number), *records.cast_keys(world, number)}
            keys.update(key for entry in entries for key in entry.changes)
            past = World.of({key: world.document(key) for key in keys})
        scenes = [records.load(past, number)]
        for entry in entries:
            undone = inverse(entry.changes)
            if entry.kind == "move" and undone:
                if past.misfit(undone):
                    break  # another scene has changed the same figures since
                past.apply(undone)
                scenes.append(records.load(past, number))
        return scenes[::-1]

    def calendar(self) -> Calendar:
        with self.reading() as world:
            return records.calendar(world) or first_calendar(None, {}, present())

    def members(self) -> list[records.Member]:
        return list(records.members(self.documents()))

    def upcoming(self) -> list[advance.Upcoming]:
        return advance.upcoming(self.documents(), self.calendar())

    def preview(self, draft: Draft) -> Unstarted:
        """The draft with the records and the clock that it would start with here."""
        world, system, table = self.documents(), draft.system, Table(Dice())
        with located(draft.origin):
            values = characters.overridden(world, draft)
            calendar = characters.clock_for(
                world, system, values.get("calendar", {}), present(), table
            )
            values = characters.with_records(world, system, values, calendar, table)
        notices = [event.line().item.text for event in table.events]
        values |= {"calendar": calendar.model_dump()}
        return Unstarted(world, Draft(system, values, origin=draft.origin), notices)

    def what_if(self, number: int) -> Underway:
        world = self.documents()
        return Underway(world, records.load(world, number))

    def follow_on(self, number: int, changes: Changes) -> Draft:
        """T10: a draft of the next scene, to `start`."""
        with self.reading() as world:
            scene = records.load(world, number)
            return Draft(system_of(scene), characters.follow_on(world, scene, changes))

    def setting(self, key: str) -> Doc | None:
        with self.reading():
            return self.store.setting(key)

    def put_setting(self, key: str, doc: Doc | None) -> None:
        with self.writing():
            self.store.put_setting(key, doc)

    def assume_best_play(self, best: bool) -> None:
        """Choose what the odds on every screen assume. It is no move, and is not undone."""
        self.put_setting(BEST_PLAY, {"on": True} if best else None)

    # Playing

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
                mover = referee.mover(scene, move, seat)
                typist = None if seat.gm else referee.seated(scene, seat)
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
            typist = None if seat.gm else referee.seated(records.load(world, number), seat)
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
            if not (top := self._top(number)) or top.kind != "move":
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
            if not (top := self._top(number)) or top.kind != "start":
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

    def _top(self, number: int) -> Entry | None:
        return next(self.store.entries(number, "live", newest_first=True), None)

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

    def _restand(self, world: World, entry: Entry, kind: Any, diff: Diff, standing: str) -> Entry:
        undo.refuse_if_blocked(self.store, world, entry, diff, kind)
        world.apply(diff)
        self.store.restand(entry, standing)
        result = {"changes": self._write(world, entry.scene), "target": entry.id}
        return self.store.append(_entry(entry.scene, kind, entry.verb).model_copy(update=result))


def _entry(
    scene: int, kind: Any, verb: str, args: Doc | None = None, mover: str | None = None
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
