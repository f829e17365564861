"""How an entry is settled and written: its transaction, its dice, its lines and its echoes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from vade.campaign.people.holds import Holds
from vade.campaign.play import mending, referee, undo
from vade.campaign.reader import CampaignReader, refuse_unless_known
from vade.campaign.scenes import finished, scenes
from vade.campaign.secrets import storing_lines
from vade.campaign.secrets.secrecy import Secrets
from vade.campaign.storage import backup, game_texts
from vade.campaign.storage.journal import (
    FORMAT,
    NO_SCENE,
    Diff,
    Entry,
    EntryKind,
    Wanted,
    new_entry,
)
from vade.campaign.storage.keys import HOLDS, PEOPLE, PORTRAITS, scene_key
from vade.campaign.storage.lines import StoredLine
from vade.campaign.storage.world import World
from vade.campaign.time import advance
from vade.core.dice.rolls import Dice, DieWanted
from vade.core.errors import Conflict, IllegalMove, VadeError
from vade.core.moves import TABLE_MOVES, Advance
from vade.core.phrases import Phrase
from vade.core.text import quoted
from vade.core.views.log import Effect, Lines
from vade.core.views.visibility import GM, Seat, Sight


class Overtaken(Conflict):
    """What a long move was worked out from changed before it could be saved."""


class CampaignWriter(CampaignReader):
    """What `Campaign` is built on. With a `seed`, vade's own dice are repeatable."""

    def __init__(
        self, path: Path | None = None, *, create: bool = False, seed: int | None = None
    ) -> None:
        super().__init__(path, create=create and (path is None or backup.may_begin(path)))
        self._random = None if seed is None else Random(seed)

    @contextmanager
    def writing(self) -> Iterator[World]:
        """Whatever is written inside this is saved together, or not at all."""
        while True:
            expected = self.store.format
            if not self.store.in_transaction:
                backup.before_writing(self.store)
            with self.store.transaction(write=True):
                if self.store.format < expected:
                    continue  # an older file has taken its place, and must be copied first
                if self.store.format < FORMAT:
                    self.store.upgrade()
                yield World(self.store)
                return

    @contextmanager
    def _moving(
        self, number: int, follows: int | None, seat: Seat = GM, *, past_secrets: bool = False
    ) -> Iterator[World]:
        """Writing in one scene. A player hears a refusal only as players may.

        With `past_secrets`, no entry that players are not to notice makes the move stale.
        """
        with self.writing() as world:
            is_players = not seat.gm and number != NO_SCENE
            if is_players:
                refuse_unless_known(world, number, seat)
                scenes.scene_doc(world, number)
            if follows not in (None, self.head(number), self.head(number, public=past_secrets)):
                raise Conflict("Someone else has moved in this scene. Look again, then move.")
            try:
                yield world
            except VadeError as error:
                if not is_players:
                    raise
                raise self.position(number).sight(seat).refusal(error) from None

    def _perform(self, world: World, entry: Entry, dice: Dice, by_player: bool = False) -> Entry:
        """Settle the entry and journal it or, if a real die is wanted, journal that it waits."""
        verbs = [each.verb for each in (entry, *mending.beneath(self.store, entry))]
        if Advance.verb() in verbs:
            with self._unlocked(world, entry.scene) as private:
                entry, echoes = self._settle(private, entry, dice, by_player)
        else:
            entry, echoes = self._settle(world, entry, dice, by_player)
        entry = self.store.append(entry if entry.wanted else self._land(world, entry))
        for echo in echoes:
            self.store.append(echo.but(target=entry.id))
        return entry

    @contextmanager
    def _unlocked(self, world: World, number: int) -> Iterator[World]:
        """A copy of the world for long work, during which others can move.

        The world then gets the copy's changes, unless what they were worked out from has changed.
        """
        read, head = self.store.documents(without=PORTRAITS), self.head(number)
        private = World(World.of(read))
        with self.store.unlocked():
            yield private
        if self.store.documents(without=PORTRAITS) != read or self.head(number) != head:
            raise Overtaken("Others moved meanwhile, so the clock has not. Advance again.")
        world.take(private)

    def _settle(
        self, world: World, entry: Entry, dice: Dice, by_player: bool
    ) -> tuple[Entry, list[Entry]]:
        """Change the world, and give the entry with its dice and lines, and its echoes."""
        log: Lines = []
        holds = Holds.of(world, entry.scene)
        if entry.by_vade:
            dice.keep(list(entry.spare))
        echoes: dict[int, Lines] = {}
        try:
            settled = entry
            if mending.is_mend(entry):
                settled = mending.make_ready(self.store, world, entry, dice, log)
            echoes = referee.perform(world, settled, dice, log)
            if spare := " ".join(text for held in dice.unused.values() for text in held if text):
                unused = f"A player's typed {quoted(spare)} was not needed, and is left unused."
                log.append(Effect("T13", unused, kind="notice").line())
            if entry.by_vade:
                entry = entry.but(spare=tuple(dice.still_kept))
        except DieWanted as wanted:
            entry = entry.but(kind="wait", wanted=self._wanted(entry.scene, wanted, dice))
        if not by_player:  # who could otherwise have the hidden dice rolled again (T13)
            dice.refuse_leftovers()

        def stored(number: int, lines: Lines, of: Entry | None = None) -> tuple[StoredLine, ...]:
            with_people = storing_lines.for_scene(world, number, holds, of)
            return tuple(StoredLine.of(line, with_people) for line in lines)

        entry = entry.but(rolls=tuple(dice.rolled), lines=stored(entry.scene, log, entry))
        return entry.but(secret=_is_secret(world, entry)), [
            new_entry(number, "echo", entry.verb).but(standing="aside", lines=stored(number, lines))
            for number, lines in sorted(echoes.items())
        ]

    def _land(self, world: World, entry: Entry) -> Entry:
        changes = self._write(world, entry.scene)
        if entry.kind == "aside":
            return entry.but(standing="aside", changes=changes)
        self.store.drop_undone(entry.scene)
        self._restand_mended(entry, "struck")
        return entry.but(standing="live", changes=changes)

    def _restand_mended(self, entry: Entry, standing: str) -> None:
        if mended := mending.mended_by(self.store, entry):
            self.store.restand_echoes(mended, standing)

    def _wanted(self, number: int, wanted: DieWanted, dice: Dice) -> Wanted:
        # An advance also rolls for characters of other scenes, who are not these players' to roll.
        cast = scenes.load(World(self.store), number).cast() if number != NO_SCENE else ()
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

    def _refuse_if_renamed_in_mid_move(self, diff: Diff) -> None:
        """A move that waits is run again from the top, with the names that it was given."""
        renamed = {
            key.removeprefix(PEOPLE)
            for key, (before, _) in diff.items()
            if key.startswith(PEOPLE) and "name" in (before or ())
        }
        for entry in self.store.waiting() if renamed else ():
            if renamed & scenes.cast_ids(World(self.store), entry.scene):
                raise IllegalMove(
                    f"That name cannot change while {entry.verb} waits for a die in scene "
                    f"{entry.scene}. Roll it there, or cancel it."
                )

    def _write(self, world: World, number: int) -> Diff:
        diff = world.diff()
        if undo.moves_clock(diff):
            self._refuse_if_clock_held(number)
        if number == NO_SCENE:
            self._refuse_if_renamed_in_mid_move(diff)
        for key in diff:
            self.store.put_document(key, world.document(key))
        game_texts.keep_used(self.store, world, diff)
        return diff

    def _restand(
        self, world: World, entry: Entry, kind: EntryKind, diff: Diff, standing: str
    ) -> Entry:
        """Undo or redo the entry, by making the difference."""
        diff = undo.past_asides(world, entry, diff)
        undo.refuse_if_blocked(self.store, world, entry, diff, kind)
        world.apply(diff)
        self.store.restand(entry, standing)
        self.store.restand_echoes(entry, "aside" if standing == "live" else "struck")
        self._restand_mended(entry, "struck" if standing == "live" else "aside")
        if entry.kind == "move" and entry.scene != NO_SCENE:
            finished.keep(world, entry.scene, scenes.load(world, entry.scene))
        undo.refuse_orphans(world, diff, kind)
        undo.refuse_namesakes(world, diff, kind)
        done = new_entry(entry.scene, kind, entry.verb).but(target=entry.id, secret=entry.secret)
        return self.store.append(done.but(changes=self._write(world, entry.scene)))


def _is_secret(world: World, entry: Entry) -> bool:
    """Whether it is a move of the table's, or on a hold, that leaves players nothing to see."""
    key = scene_key(entry.scene)
    is_tables = entry.verb in [move.verb() for move in TABLE_MOVES]
    is_on_hold = any(each.startswith(HOLDS) for each in world.written)
    if entry.kind != "move" or not (is_tables or is_on_hold):
        return False
    if entry.scene == NO_SCENE or world.document(key) != world.original(key):
        return False
    secrets = Secrets.of(world, entry.scene, scenes.load(world, entry.scene))
    return not entry.is_seen(Sight(frozenset(secrets.topics())))
