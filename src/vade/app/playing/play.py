"""The acts of play, each one whole: start, move, answer a die, undo, redo and switch."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile

from vade.app import seats
from vade.app.playing import fillers, foe, targets
from vade.app.session import Session
from vade.campaign.people import casting
from vade.campaign.people.persons import scene_of
from vade.campaign.people.seating import run_by_players
from vade.campaign.play import mending
from vade.campaign.position import Position
from vade.campaign.scenes import scenes
from vade.campaign.storage.journal import NO_SCENE, Doc, Entry
from vade.campaign.storage.keys import BEST_PLAY, CLOCK
from vade.core.errors import BadInput, IllegalMove, Missing, RuleFault, VadeError
from vade.core.moves import Advance, Mend, Move
from vade.core.parts import covers
from vade.core.phrases import Phrase, typed_or
from vade.core.schema.changes import Changes
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import specs
from vade.core.views.log import Line
from vade.core.views.visibility import Sight
from vade.inputs.drafts import Draft

MOST_FILLERS = 100  # in a row: two Turns of a large and fast party
MOST_FOES_MOVES = 24  # in a row, for a scene in which no player has a turn


@dataclass(frozen=True)
class How:
    """How an act is played out.

    `real_dice` asks for each die. `fillers` passes the turns with no choice in them that follow.
    Without `plays_on`, vade makes no move of its own until the face calls `play_on`.
    """

    real_dice: bool = False
    fillers: bool = False
    plays_on: bool = True


USUAL = How()


@dataclass(frozen=True)
class Played:
    """The entries that an act made in a scene. An advance that has `warnings` was held back."""

    number: int
    entries: list[Entry] = field(default_factory=list)
    warnings: Sequence[Phrase] = ()

    @classmethod
    def of(cls, *entries: Entry) -> "Played":
        return cls(entries[0].scene, list(entries))

    @property
    def told(self) -> list[Line]:
        """Their lines, for the GM."""
        return [line for entry in self.entries for line in entry.seen(Sight(None))]

    @property
    def taken_back(self) -> str:
        """What an undo or a redo did, by the move that someone chose."""
        first, last = self.entries[0], self.entries[-1]
        done = {"cancel": "Cancelled", "undo": "Undone", "redo": "Redone"}[first.kind]
        return f"{done}: {(first if first.kind == 'redo' else last).verb}."


def start(session: Session, draft: Draft, how: How = USUAL, *, fresh_names: bool = False) -> Played:
    campaign = session.as_gm()
    with campaign.writing():
        entry = campaign.start(draft, fresh_names=fresh_names)
        if draft.follows and draft.follows in campaign.scenes():
            seats.follow_on(session, draft.follows, entry.scene)
    return _and_then(session, entry, How(how.real_dice, plays_on=how.plays_on))


def with_fresh_names(session: Session, draft: Draft) -> Draft:
    """For an example or a link's scene: nobody in it is known to the campaign."""
    return casting.with_fresh_names(session.as_gm().documents(), draft)


def latest_scene(session: Session) -> int:
    """A script's moves are meant for the very latest, so a closed one is not passed over."""
    campaign = session.as_gm()
    number, closed = campaign.latest(), campaign.closed_scenes()
    if (last := max(closed, default=0)) > (number or 0):
        other = typed_or(f" Or go on with another: vade play -c FILE --scene {number}", "")
        why = closed[last].message
        raise RuleFault(Phrase("Scene {} is closed. {}{}", last, why, other if number else ""))
    if number is None:
        raise BadInput("This campaign has no scene yet. Name one to start it.")
    return number


def follow_on(session: Session, number: int, changes: Changes) -> Draft:
    """The next scene, to `start` or to prepare: like this one, but for the changes (T10)."""
    return session.as_gm().follow_on(number, changes)


def move(
    session: Session,
    number: int,
    made: Move,
    dice: Sequence[str] = (),
    how: How = USUAL,
    *,
    follows: int | None = None,
    anyway: bool = False,
) -> Played:
    """Make a move with the `dice` that were typed. NO_SCENE takes an advance, or a new place.

    It is refused if it `follows` a head that is no longer the scene's. An advance that may ruin
    someone is held back, unless it is to be made `anyway`.
    """
    campaign, seat = session.campaign, session.seat
    may_ruin = made if isinstance(made, Advance) and seat.gm and not anyway else None
    if may_ruin and (warnings := campaign.warnings(number, may_ruin)):
        return Played(number, warnings=warnings)
    if number == NO_SCENE:
        return Played(number, [campaign.play(number, made, dice, seat=seat, follows=follows)])
    position = session.position(number)
    if session.shared and seat.gm:
        _refuse_if_lacking(position, made)
    if session.shared:
        made = targets.aimed(position.seen_by(seat), made)
    entry = campaign.play(
        number,
        made,
        dice,
        ask=_asked(position, how),
        seat=seat,
        seated=_waited_for(session, position) - position.parts_of(seat),
        follows=follows,
    )
    if made.talk:  # which must not end a Redo (T4)
        return Played(number, [entry])
    if isinstance(made, Mend) and position.mendable:
        passes = how.fillers or any(each.by_vade == "filler" for each in position.mendable.since)
    else:  # what the GM slips in before a filler leaves it waiting
        passes = how.fillers and fillers.forced(position) in (None, type(made))
    return _and_then(session, entry, How(how.real_dice, passes, how.plays_on))


def _refuse_if_lacking(position: Position, made: Move) -> None:
    """Where a script takes a default, people are asked (T13, X16)."""
    for key, spec in specs(type(made)).items():
        if spec.asked and getattr(made, key) is None:
            raise Missing(f"Give this too: {spec.help[:1].lower()}{spec.help[1:]}.", field=key)
    rolls = position.mendable.move.rolls if position.mendable else ()
    if isinstance(made, Mend) and not made.die and len(mending.fitting(rolls, made.old)) > 1:
        raise Missing("More than one typed die shows that. Say whose is meant.", field="die")


def answer(
    session: Session,
    number: int,
    dice: Sequence[str],
    how: How = USUAL,
    *,
    follows: int | None = None,
) -> Played:
    """Give the die that a move waits for, and any after it. With none, vade rolls that one."""
    entry = session.campaign.answer(number, dice, seat=session.seat, follows=follows)
    return _and_then(session, entry, how) if number != NO_SCENE else Played(number, [entry])


def switch(session: Session, number: int, key: str, value: object, how: How = USUAL) -> Played:
    """Say who rolls real dice, whether players are waited for, or if the foe plays itself.

    A player may choose the dice of their own sides.
    """
    campaign = session.campaign
    with campaign.writing():
        before = session.position(number)
        entry = (campaign if key == "real_dice" else session.as_gm()).switch(number, key, value)
        after = session.position(number)
        changed = {*before.scene.table.real_dice} ^ {*after.scene.table.real_dice}
        own = {part.partition("/")[0] for part in before.parts_of(session.seat)}
        if not (session.seat.gm or (own and changed <= own)):
            raise IllegalMove("You can choose only for your own side.")
    if not (how.plays_on and key != "real_dice"):
        return Played(number, [entry])
    return Played(number, [entry, *play_on(session, number, how, at_once=True).entries])


def outside(session: Session, verb: str, args: Doc) -> Played:
    return Played.of(session.as_gm().outside(verb, args))


def set_date(session: Session, given: Raw) -> Played:
    """Put the clock to the `now` that is given, and the campaign in any place that is (T8)."""
    return Played.of(session.as_gm().set_date(given))


def date_is_given(session: Session) -> bool:
    """Whether the GM has given the campaign a date, or time has passed in it."""
    with session.campaign.reading() as world:
        return bool((world.document(CLOCK) or {}).get("now_given"))


def date_is_fixed(session: Session) -> bool:
    """It is once time has first passed (T8)."""
    return session.campaign.has_advanced()


def assume_best_play(session: Session, best: bool) -> None:
    """Choose what the odds on every screen assume. It is no move, and is not undone."""
    session.as_gm().put_setting(BEST_PLAY, {"on": True} if best else None)


# What vade plays by itself


def _and_then(session: Session, entry: Entry, how: How) -> Played:
    rest = play_on(session, entry.scene, how).entries if how.plays_on else []
    return Played(entry.scene, [entry, *rest])


def play_on(session: Session, number: int, how: How = USUAL, *, at_once: bool = False) -> Played:
    """Make the foe's moves, and pass any fillers, until someone has a choice or a die to give.

    In a shared session the foe begins a scene only once the players are seated, or `at_once`.
    """
    made: list[Entry] = []
    with suppress(VadeError):  # someone else moved first, or the choice is the GM's after all
        for _ in range(MOST_FOES_MOVES):
            made += _pass_fillers(session, number) if how.fillers else []
            if not (entry := _let_foe_move(session, number, how, at_once)):
                break
            made.append(entry)
    return Played(number, made)


def play_on_for(session: Session, id: str) -> None:
    """Wherever the foe may have been waiting for this person, or side, to have a player."""
    with session.campaign.reading() as world:
        running = scenes.running(world)
        theirs = [n for n in running if n == scene_of(id) or id in scenes.cast_ids(world, n)]
    for number in theirs:
        play_on(session, number)


def _pass_fillers(session: Session, number: int) -> list[Entry]:
    campaign, made = session.campaign, list[Entry]()
    position = campaign.position(number)
    seated = _waited_for(session, position)
    if not fillers.passable(position, session.seat, seated):
        return made
    with campaign.writing():
        while len(made) < MOST_FILLERS:
            if not (filler := fillers.passable(campaign.position(number), session.seat, seated)):
                break
            made.append(campaign.play(number, filler(), by_vade="filler"))
    return made


def _let_foe_move(session: Session, number: int, how: How, at_once: bool) -> Entry | None:
    campaign = session.campaign
    position = campaign.position(number)
    if not (made := foe.next_move(position, session.run)):  # which solves, so no lock is held
        return None
    seated = _waited_for(session, position)
    if session.shared and not (at_once or _may_begin(session, position, made, seated)):
        return None
    return campaign.play(
        number,
        made,
        ask=_asked(position, how) if session.seat.gm else (),
        seated=seated,
        follows=position.head,
        by_vade="filler" if how.fillers and fillers.forced(position) else "foe",
    )


def _may_begin(session: Session, position: Position, made: Move, seated: set[str]) -> bool:
    """Whether the foe may move: the players have seats, or the game is under way already."""
    run, own = run_by_players(position.scene), {each.verb() for each in position.system.moves}
    awaited = [who.part for who in position.scene.cast() if covers(run, who.part)]
    has_seat = [covers(seated, part) for part in awaited]
    if all(has_seat) or (any(has_seat) and not made.waits_for_players):
        return True
    return any(each.verb in own for each in session.campaign.store.entries(position.number, "live"))


def _asked(position: Position, how: How) -> Collection[str]:
    return position.system.sides if how.real_dice else ()


def _waited_for(session: Session, position: Position) -> set[str]:
    """A script and the terminal never wait for a player (T14). In a duel, each side has one."""
    if session.shared and session.seat.sides:
        return set(run_by_players(position.scene))
    return seats.seated_parts(session.campaign, position) if session.shared else set()


# Taking back


def undo(session: Session, number: int, *, follows: int | None = None) -> Played:
    """Take back the last move that someone chose, with the fillers that vade passed after it."""
    campaign = session.as_gm()
    with campaign.writing():
        made = [campaign.undo(number, follows=follows)]
        while (target := made[-1].target) and campaign.store.entry(target).by_vade == "filler":
            if (top := campaign.top(number)) and top.kind != "move":
                break
            made.append(campaign.undo(number))
    return Played(number, made)


def redo(session: Session, number: int, *, follows: int | None = None) -> Played:
    """Restore what `undo` took back."""
    campaign = session.as_gm()
    with campaign.writing():
        made = [campaign.redo(number, follows=follows)]
        undone = list(campaign.store.entries(number, "undone"))
        for _ in takewhile(lambda entry: entry.by_vade == "filler", undone):
            made.append(campaign.redo(number))
    return Played(number, made)


def discard(session: Session, number: int) -> Played:
    """Take back a scene that has no moves."""
    return Played(number, [session.as_gm().discard(number)])
