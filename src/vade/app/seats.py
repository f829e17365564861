"""Who has which seat. A seat is a person's, in every scene and through every face (T6, T9)."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pydantic import BaseModel, Field

from vade.app.session import Session
from vade.campaign.campaign import Campaign
from vade.campaign.people.persons import People, scene_of, side_id
from vade.campaign.people.seating import run_by_players
from vade.campaign.play.referee import SEAT
from vade.campaign.position import Position
from vade.campaign.storage.journal import NO_SCENE, Entry
from vade.campaign.storage.keys import SEAT_HOLDERS
from vade.core.errors import Conflict, IllegalMove
from vade.core.parts import covers, side_of
from vade.core.text import sentence
from vade.core.views.visibility import GM, SPECTATOR, Seat

MOST_OFFERED = 24  # of a list; a larger one has a seat only as a whole


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Holder(BaseModel, frozen=True, hide_input_in_errors=True):
    """A link's `token`, or a Discord `user`, and `who` they play: a person's id, or a `side_id`."""

    who: str
    token: str = ""
    user: int = 0

    @property
    def seat(self) -> Seat:
        return Seat(people=frozenset([self.who]))


class Holders(BaseModel, hide_input_in_errors=True):  # an error may be logged
    """Who may come in. Campaigns store these fields by name, and no undo touches them."""

    gm: str = Field(default_factory=new_token)
    spectator: str = Field(default_factory=new_token)
    holders: list[Holder] = []

    def seat_of(self, token: str) -> Seat | None:
        seats = {self.gm: GM, self.spectator: SPECTATOR}
        seats |= {each.token: each.seat for each in self.holders if each.token}
        given = token.encode(errors="replace")
        found = (x for key, x in seats.items() if secrets.compare_digest(key.encode(), given))
        return next(found, None)

    def seat_of_user(self, user: int) -> Seat:
        return Seat(people=frozenset(each.who for each in self.holders if each.user == user))


def holders(campaign: Campaign) -> Holders:
    """Until they are first changed, their tokens are new each time and so open nothing."""
    return Holders.model_validate(campaign.setting(SEAT_HOLDERS) or {})


@contextmanager
def changing(campaign: Campaign) -> Iterator[Holders]:
    """The holders, which are saved with whatever is done to them."""
    with campaign.writing():
        yield (held := holders(campaign))
        campaign.put_setting(SEAT_HOLDERS, held.model_dump())


def of_users(session: Session) -> dict[int, Seat]:
    """The seat of each Discord user who has one."""
    held = holders(session.campaign)
    return {each.user: held.seat_of_user(each.user) for each in held.holders if each.user}


def holders_of(held: Holders, people: People, id: str) -> list[Holder]:
    return [each for each in held.holders if people.present_id(each.who) == people.present_id(id)]


def seated_parts(campaign: Campaign, position: Position) -> set[str]:
    """Those whose players have a seat, and know of the scene."""
    knows = position.visibility.knows
    seats = (each.seat for each in holders(campaign).holders)
    return {x for seat in seats if knows(seat, position.number) for x in position.parts_of(seat)}


class Offered(NamedTuple):
    """A part of a scene that a player could have. It is `open` if players run it.

    `path` is its side, or its place in one, such as `others.2`. It alone holds no name.
    """

    part: str
    path: str
    id: str
    label: str  # in the GM's words
    open: bool
    holders: list[Holder]

    @property
    def side(self) -> str:
        return side_of(self.part)

    @property
    def user(self) -> int | None:
        """The Discord user who plays it here."""
        return next((each.user for each in self.holders if each.user and self.open), None)


def offered(session: Session, position: Position) -> list[Offered]:
    """Each character of the scene, and after each list the whole of it."""
    scene, number, held = position.scene, position.number, holders(session.campaign)
    run, people, found = run_by_players(scene), position.visibility.people, []
    for key, side in position.system.sides.items():
        cast, seats = scene.characters(key), []
        for at, who in enumerate(cast if len(cast) <= MOST_OFFERED else (), 1):
            label = who.name or sentence(f"{who.called} of scene {number}")
            path = f"{key}.{at}" if side.is_list else key
            seats.append((who.part, path, people.id_of(who, number), label))
        if side.is_list:
            seats.append((key, key, side_id(number, key), f"All the {side.label.lower()}"))
        for part, path, id, label in seats:
            theirs = holders_of(held, people, id)
            found.append(Offered(part, path, id, label, covers(run, part), theirs))
    return found


def _offered_as(session: Session, number: int, id: str) -> Offered:
    """A page that was left open may show someone who has since been replaced."""
    for each in offered(session, session.position(number)):
        if each.id == id:
            return each
    raise Conflict("That character is no longer there, so nothing was changed. Look again.")


def give(session: Session, holder: Holder, number: int | None = None) -> Entry:
    """Seat a link, or a Discord user in place of any other user.

    With a `number`, players run that character in that scene too. A user may take for themselves
    a seat there that is open and free.
    """
    campaign = session.campaign
    with changing(campaign) as held:
        people = campaign.people()
        if number is None:
            entry = _hand_over_person(session, holder.who, to_players=True)
        else:
            seat = _offered_as(session, number, holder.who)
            if not (session.seat.gm or (holder.user and seat.open and not seat.holders)):
                why = "That seat is taken, or the GM runs that side. Ask the GM for it."
                raise IllegalMove(why)
            entry = campaign.hand_over(number, seat.part)
        unseated = [x for x in holders_of(held, people, holder.who) if x.user and holder.user]
        staying = [each for each in held.holders if each not in (holder, *unseated)]
        held.holders = [*staying, holder]
    return entry


def _hand_over_person(session: Session, id: str, to_players: bool) -> Entry:
    """For their scenes to come alone."""
    campaign = session.as_gm()
    if not (person := campaign.people().by_id(id)):
        raise Conflict("They are no longer in the campaign, so nothing was changed.")
    return campaign.aside(NO_SCENE, SEAT, {"name": person.name, "to_players": to_players})


def follow_on(session: Session, before: int, number: int) -> None:
    """A user keeps the seat of a one-off, or of a whole list. An unnamed foe is another (T10)."""
    campaign = session.campaign
    if not any(each.user and scene_of(each.who) == before for each in holders(campaign).holders):
        return
    was = {each.id: each.user for each in offered(session, campaign.position(before))}
    position = campaign.position(number)
    with changing(campaign) as held:
        for seat in offered(session, position):
            user = was.get(side_id(before, seat.side))
            if user and seat.open and seat.id == side_id(number, seat.side):
                held.holders.append(Holder(who=seat.id, user=user))


def take_back(session: Session, id: str, number: int | None = None) -> Entry:
    """The GM runs them again, in secret: in the scene with this number, and in those to come."""
    campaign = session.as_gm()
    with campaign.writing():
        if number is None:
            return _hand_over_person(session, id, to_players=False)
        seat = _offered_as(session, number, id)
        return campaign.hand_over(number, seat.part, to_players=False)


def unseat_user(session: Session, id: str) -> None:
    """Nobody has this seat in Discord any more. A player may give up their own."""
    with changing(session.campaign) as held:
        users = [x for x in holders_of(held, session.campaign.people(), id) if x.user]
        if any(each.who not in session.seat.people for each in users):
            session.as_gm()  # or it is refused
        held.holders = [each for each in held.holders if each not in users]


def user_of(session: Session, id: str) -> int | None:
    """Who plays this person in Discord."""
    theirs = holders_of(holders(campaign := session.as_gm()), campaign.people(), id)
    return next((each.user for each in theirs if each.user), None)


def seat_named(session: Session, name: str) -> Seat:
    """That of a person's player, for the GM to see as they do."""
    return Seat(people=frozenset([session.as_gm().people().required(name).id]))
