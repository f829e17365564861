"""Making and revoking the web table's links. The campaign keeps them across restarts."""

from typing import NamedTuple

from vade.app import seats
from vade.app.playing import play
from vade.app.seats import Holder, Holders, new_token
from vade.app.session import Session
from vade.campaign.people.persons import People, scene_of
from vade.campaign.storage.keys import SEAT_HOLDERS


def kept(session: Session) -> Holders | None:
    """None if the campaign has never been given links."""
    doc = session.campaign.setting(SEAT_HOLDERS) or {}
    return Holders.model_validate(doc) if "gm" in doc else None


def issued(session: Session, otherwise: Holders | None = None) -> Holders:
    """The campaign's links. If it has none, it is given the `otherwise`, or new ones."""
    if held := kept(session):
        return held
    with seats.changing(session.as_gm()) as held:
        if otherwise and not kept(session):
            held.gm, held.spectator = otherwise.gm, otherwise.spectator
            held.holders += [each for each in otherwise.holders if each.token]
    return held


def hand_out(session: Session, id: str, number: int | None = None) -> Holder:
    """A person's link, made if they have none. With a `number`, players run them in that scene."""
    campaign = session.as_gm()
    with campaign.writing():
        theirs = seats.holders_of(seats.holders(campaign), campaign.people(), id)
        link = next((each for each in theirs if each.token), Holder(who=id, token=new_token()))
        seats.give(session, link, number)
    play.play_on_for(session, id)
    return link


def tokens(held: Holders) -> set[str]:
    return {held.gm, held.spectator, *(each.token for each in held.holders if each.token)}


def renew_all(session: Session) -> None:
    """The same seats, which none of the old links opens."""
    with seats.changing(session.as_gm()) as held:
        held.gm, held.spectator = new_token(), new_token()
        renewed = (Holder(who=x.who, token=new_token()) if x.token else x for x in held.holders)
        held.holders = list(renewed)


def renew_gms(session: Session) -> str:
    with seats.changing(session.as_gm()) as held:
        held.gm = new_token()
    return held.gm


def revoke(session: Session, token: str) -> None:
    """The spectators are given another link. A player has none until it is handed out again."""
    with seats.changing(session.as_gm()) as held:
        held.holders = [each for each in held.holders if each.token != token or each.user]
        if token == held.spectator:
            held.spectator = new_token()


class Linked(NamedTuple):
    """A seat that somebody has, with its links. A Discord user's may have none."""

    id: str
    label: str  # in the GM's words
    tokens: list[str]


def taken_seats(session: Session) -> dict[str, Linked]:
    """By id, in the order of their names."""
    campaign, found = session.as_gm(), dict[str, Linked]()
    people = campaign.people()
    for holder in seats.holders(campaign).holders:
        id = people.present_id(holder.who)
        seat = found.setdefault(id, Linked(id, _label(people, id), []))
        if holder.token:
            seat.tokens.append(holder.token)
    return dict(sorted(found.items(), key=lambda each: each[1].label))


def label_of(session: Session, id: str) -> str:
    """Whose seat it is, for the GM."""
    return _label(session.as_gm().people(), id)


def _label(people: People, id: str) -> str:
    if person := people.by_id(id):
        return person.name
    number = scene_of(id)
    return f"The {id.partition('.')[2]} of scene {number}" if number else "Someone who has left"
