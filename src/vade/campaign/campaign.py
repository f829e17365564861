"""All that a face calls to play. Each call is one transaction, on disk when it returns."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from secrets import randbelow

from pydantic_core import to_jsonable_python

from vade.campaign import (
    access,
    advance,
    backup,
    characters,
    clock,
    editing,
    mending,
    prepared,
    records,
    referee,
    secrecy,
    undo,
    upgrade,
)
from vade.campaign.journal import (
    FORMAT,
    NO_SCENE,
    NONCES,
    Diff,
    Doc,
    Entry,
    EntryKind,
    StoredLine,
    Wanted,
)
from vade.campaign.names import renames
from vade.campaign.reader import BEST_PLAY, CampaignReader
from vade.campaign.world import World, inverse
from vade.core.dice.rolls import Dice, Die, DieWanted, one_roll, read_faces
from vade.core.errors import Conflict, IllegalMove, VadeError, located
from vade.core.moves import TALK, Advance, Mend, Move, Set
from vade.core.parts import covers
from vade.core.phrases import Phrase
from vade.core.schema.changes import Change, Changes, as_json
from vade.core.schema.coerce import Raw
from vade.core.views.log import Line
from vade.core.views.visibility import GM, Seat, Shown
from vade.inputs.drafts import Draft, present

SWITCHES = ("real_dice", "players_roll", "foe_plays")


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
            if self.store.format < FORMAT:
                self.upgrade()
            yield World(self.store)

    def upgrade(self) -> None:
        """Bring the documents up to this format, as part of the transaction that is open."""
        world = World(self.store)
        upgrade.upgrade(self.store, world)
        self.store.mark_upgraded()
        if changes := self._write(world, NO_SCENE):
            result = {"standing": "aside", "changes": changes}
            self.store.append(_entry(NO_SCENE, "upgrade", "upgrade").model_copy(update=result))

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
            if draft.prepared:
                args["prepared"] = draft.prepared
            entry = _entry(self.store.newest_scene() + 1, "start", referee.START, args)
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
        return self._outside(
            editing.EDIT, args | {"notes": notes, "new": new, "portrait": portrait}
        )

    def rename(self, system: str, name: str, to: str) -> Entry:
        return self._outside(editing.RENAME, {"system": system, "name": name, "to": to})

    def retire(self, system: str, name: str, retired: bool = True) -> Entry:
        return self._outside(editing.RETIRE, {"system": system, "name": name, "retired": retired})

    def set_portrait(self, system: str, name: str, image: str | None) -> Entry:
        return self._outside(editing.PORTRAIT, {"system": system, "name": name, "image": image})

    def set_date(self, given: Raw) -> Entry:
        """Put the clock to the `now` that is given, and the campaign in any place that is (T8)."""
        with self.writing():
            if self.has_advanced():
                raise IllegalMove(
                    "Time has passed in this campaign, so its date is fixed (T8). Advance to a "
                    "later one, or undo the advances first."
                )
            return self._outside(clock.DATE, given)

    def prepare(self, title: str, draft: Draft, *, replaces: str = "") -> Entry:
        """Keep a scene for later. What it leaves to the records, it takes from them then (T16)."""
        with self.writing() as world, located(draft.origin):
            self.preview(draft).scene()  # or refuse it now, and not on the night
            values = characters.overridden(world, draft)
            values = characters.without_recorded(world, draft.system, values, sheets_too=True)
            args = {"title": title, "replaces": replaces, "system": draft.system.name}
            return self._outside(prepared.PREPARE, args | {"values": values, "notes": draft.notes})

    def delete_prepared(self, title: str) -> Entry:
        return self._outside(prepared.UNPREPARE, {"title": title})

    def _outside(self, verb: str, args: Doc) -> Entry:
        with self._moving(NO_SCENE, None) as world:
            return self._perform(world, _entry(NO_SCENE, "move", verb, args), Dice())

    # The controls of a page or of Discord, which undo passes over (T4).

    def hand_over(self, number: int, part: str, to_players: bool = True) -> Entry:
        """Have a player run this part, in that character's later scenes too, or take it back."""
        return self._aside(number, referee.SEAT, {"part": part, "to_players": to_players})

    def switch(self, number: int, key: str, value: object) -> Entry:
        """Say who rolls real dice, whether players are waited for, or if the foe plays itself."""
        assert key in SWITCHES
        return self._aside(
            number, Set.verb(), Set.of([Change.set(f"table.{key}", value)]).model_dump()
        )

    def _aside(self, number: int, verb: str, args: Doc) -> Entry:
        with self._moving(number, None) as world:
            return self._perform(world, _entry(number, "aside", verb, args), Dice())

    # Play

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
    ) -> Entry:
        """Make a move with the `dice` that were typed. A player's go to their own rolls.

        If a side in `ask`, or in the scene's `table.real_dice`, has a roll left, the entry that
        comes back is `wanted`, and the move waits for `answer`. Some moves wait too for the parts
        whose players are `seated` (T14). NO_SCENE takes Advance, and Set for the place.
        """
        with self._moving(number, None if type(move) in TALK else follows, seat) as world:
            if number == NO_SCENE and not (seat.gm and isinstance(move, Advance | Set)):
                raise IllegalMove("That move needs a scene.")
            mover, typist, once = None, None, set[str]()
            if number != NO_SCENE:
                scene = records.load(world, number)
                mover = access.mover(scene, move, seat)
                if not seat.gm:
                    aliases = secrecy.players_sight(world, scene).aliases
                    move = access.with_true_names(world, scene, move, aliases)
                    typist = access.seated(scene, seat)
                    ask = typist if ask else ()
                ask = {*scene.table.real_dice, *ask}
                once = access.waited_for(scene, move, seated, mover)
            entry = _entry(number, "move", move.verb(), move.model_dump(exclude_unset=True), mover)
            if type(move) in TALK:
                source = Dice(dice, random=self._random)
                return self._perform(world, entry.model_copy(update={"kind": "aside"}), source)
            source = Dice(dice, ask=ask, ask_once=once, typist=typist, random=self._random)
            if isinstance(move, Mend):
                return self._mend(world, entry, source)
            last = self.last(number)
            if last and last.wanted and not access.may_interrupt(last, type(move), mover):
                raise IllegalMove(
                    f"{last.verb} is waiting for a die. Roll it, or have the GM cancel."
                )
            if isinstance(move, Advance):  # now, and not once its dice have been asked for
                self._refuse_if_clock_held(number)
            return self._perform(world, entry, source, by_player=not seat.gm)

    def _mend(self, world: World, entry: Entry, dice: Dice) -> Entry:
        last = self.last(entry.scene)
        target = last if last and last.wanted else self.top(entry.scene)
        if not (target and mending.can_be_mended(target)):
            raise IllegalMove(
                "Nobody typed a die in the last move. Those that vade rolled stand (T13)."
            )
        if target.wanted:
            dice.ask, dice.ask_once = target.wanted.ask, set(target.wanted.ask_once)
        entry = entry.model_copy(update={"target": target.id})
        mending.refuse_if_built_on(self.store, world, entry)
        return self._perform(world, entry, dice)

    def answer(
        self, number: int, dice: Sequence[str], *, seat: Seat = GM, follows: int | None = None
    ) -> Entry:
        """Give the die that a move waits for, and any after it. With none, vade rolls that one."""
        with self._moving(number, follows, seat) as world:
            if not ((last := self.last(number)) and (wanted := last.wanted)):
                raise IllegalMove("No move is waiting for a die.")
            typist = None if seat.gm else access.seated(records.load(world, number), seat)
            if typist is not None and not covers(typist, wanted.side):
                raise IllegalMove("That is not your roll.")
            if typed := one_roll(dice, die := Die.read(wanted.die)):
                read_faces(typed[0], die)  # no other die is at stake yet, so it can be refused
            source = Dice(
                typed or [""],
                replay=last.rolls,
                ask=wanted.ask,
                ask_once=wanted.ask_once,
                typist=typist,
                held=wanted.held,
                random=self._random,
            )
            entry = _entry(number, "move", last.verb, last.args, last.mover)
            entry = entry.model_copy(update={"target": last.target})
            return self._perform(world, entry, source, by_player=not seat.gm)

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
            if not seat.gm and records.is_hidden(world, number):
                raise records.no_such_scene(number)
            if follows is not None and follows != self.head(number):
                raise Conflict("Someone else has moved in this scene. Look again, then move.")
            try:
                yield world
            except VadeError as error:
                if seat.gm or number == NO_SCENE:
                    raise
                raise self.position(number).sight(seat).refusal(error) from None

    def _perform(self, world: World, entry: Entry, dice: Dice, by_player: bool = False) -> Entry:
        log: list[Shown[Line]] = []
        result: Doc
        echoes: dict[int, list[Shown[Line]]] = {}
        try:
            echoes = referee.perform(world, self._to_settle(world, entry, dice, log), dice, log)
            result = {"standing": "aside", "changes": self._write(world, entry.scene)}
            if entry.kind != "aside":
                result["standing"] = "live"
                self.store.drop_undone(entry.scene)
                self._restand_mended(entry, "struck")
        except DieWanted as wanted:
            result = {"kind": "wait", "wanted": self._wanted(entry.scene, wanted, dice)}
        if not by_player:  # who could otherwise have the hidden dice rolled again (T13)
            dice.refuse_leftovers()
        as_filed = renames(world, have="name", want="filed")

        def stored(lines: list[Shown[Line]]) -> tuple[StoredLine, ...]:
            return tuple(StoredLine.of(line, as_filed) for line in lines)

        result |= {"rolls": tuple(dice.rolled), "lines": stored(log)}
        entry = self.store.append(entry.model_copy(update=result))
        for number, lines in sorted(echoes.items()):
            echo = {"standing": "aside", "lines": stored(lines), "target": entry.id}
            self.store.append(_entry(number, "echo", entry.verb).model_copy(update=echo))
        return entry

    def _to_settle(self, world: World, entry: Entry, dice: Dice, log: list[Shown[Line]]) -> Entry:
        """The entry or, for a mend, the move that it mends, with the world and dice made ready."""
        if not mending.is_mend(entry):
            return entry
        move = mending.rewind(self.store, world, entry)
        kept, told = mending.kept_dice(self.store, world, move, entry)
        dice.keep(kept)
        log.append(told)
        return move

    def _restand_mended(self, entry: Entry, standing: str) -> None:
        if mended := mending.mended_by(self.store, entry):
            self.store.restand_echoes(mended, standing)

    def _wanted(self, number: int, wanted: DieWanted, dice: Dice) -> Wanted:
        # An advance also rolls for characters of other scenes, who are not these players' to roll.
        cast = records.load(World(self.store), number).cast() if number != NO_SCENE else ()
        side = wanted.by.part if any(who.roller == wanted.by for who in cast) else ""
        return Wanted(
            die=str(wanted.die),
            side=side,
            name=str(Phrase.of(wanted.by).as_sentence()),
            why=wanted.why,
            ask=tuple(sorted(dice.ask)),
            ask_once=tuple(sorted(dice.ask_once)),
            held=dice.unused,
            misfit=wanted.misfit,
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
        diff = undo.past_asides(world, entry, diff)
        undo.refuse_if_blocked(self.store, world, entry, diff, kind)
        world.apply(diff)
        undo.refuse_namesakes(world, diff, kind)
        self.store.restand(entry, standing)
        self.store.restand_echoes(entry, "aside" if standing == "live" else "struck")
        self._restand_mended(entry, "struck" if standing == "live" else "aside")
        if entry.is_old:
            upgrade.after_undo_or_redo(self.store, world, entry)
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
        nonce=1 + randbelow(NONCES - 1),
        format=FORMAT,
    )
