"""Who is a GM, who plays which side, and which scene a channel has."""

from vade.core.errors import BadInput, IllegalMove
from vade.core.text import fold, nearest, quoted
from vade.faces.discord import cards
from vade.faces.discord.markup import MESSAGE, fitting, mention, plain
from vade.faces.discord.replies import Control, Post, Reply, whisper
from vade.faces.discord.visit import Seats, Sitting, Staff, Visit


def appoint(visit: Visit, who: int, is_role: bool, is_gm: bool) -> Reply:
    if not visit.caller.manager:
        raise IllegalMove("Only someone who can manage this server says who its GMs are.")
    staff = visit.recall(Staff) or Staff()
    group = staff.roles if is_role else staff.users
    (group.add if is_gm else group.discard)(who)
    visit.keep(staff)
    return list_gms(visit)


def list_gms(visit: Visit) -> Reply:
    staff = visit.recall(Staff) or Staff()
    names = [*map(mention, sorted(staff.users)), *(f"<@&{role}>" for role in sorted(staff.roles))]
    if not names:
        return whisper("This server has no GM. Name one with `/gm add`.")
    shown = names[: fitting(names, MESSAGE - 100)]
    return whisper(f"This server's GMs: {' '.join(shown)}{' …' * (shown != names)}")


def _side(sitting: Sitting, written: str) -> str:
    if sitting.seats.duel:
        raise IllegalMove("A duel's seats belong to the two who agreed to it.")
    if (side := fold(written)) not in sitting.system.sides:
        raise BadInput(f"{quoted(written)} is no side. {nearest(written, sitting.system.sides)}")
    return side


def claim(visit: Visit, control: Control) -> Reply:
    return _seat(visit.sitting(control, fresh=False), control.arg, visit.caller.user)


def seat(visit: Visit, side: str, player: int | None) -> Reply:
    if player not in (None, visit.caller.user):
        visit.require_gm()
    return _seat(visit.sitting(), side, player or visit.caller.user, oust=player is not None)


def _seat(sitting: Sitting, written: str, user: int, oust: bool = False) -> Reply:
    side = _side(sitting, written)
    if side not in sitting.player_sides:
        raise IllegalMove(
            "The GM runs that side, in secret. "
            f"A GM can open it to the players with: /set table.players+={side}"
        )
    holder, name = sitting.seats.players.get(side), plain(sitting.called(side), 210)
    if holder == user or (holder and not (oust and sitting.seat.gm)):
        text = f"{mention(holder)} already plays {name}."
        return Reply(private=cards.card(sitting, Post(text)))
    sitting.seats.players[side] = user
    sitting.save()
    return Reply(card=cards.card(sitting, Post(f"-# {mention(user)} plays {name}.")))


def unseat(visit: Visit, written: str) -> Reply:
    sitting = visit.sitting()
    side = _side(sitting, written)
    if not (holder := sitting.seats.players.pop(side, None)):
        raise IllegalMove("Nobody has that seat.")
    if holder != visit.caller.user:
        visit.require_gm()
    sitting.save()
    text = f"-# {mention(holder)} no longer plays {plain(sitting.called(side), 210)}."
    return Reply(card=cards.card(sitting, Post(text)))


def show(visit: Visit, number: int | None) -> Reply:
    """Post the card again. A GM can bring any of the campaign's scenes to this channel."""
    if number is not None:
        visit.require_gm()
        visit.campaign.position(number)  # or refuse, if there is no such scene
        visit.host(number, visit.recall(Seats, number) or Seats())
    sitting = visit.sitting()
    return Reply(card=cards.card(sitting, Post(f"-# Scene {sitting.number}, as it stands")))


def close(visit: Visit) -> Reply:
    if not visit.caller.manager:
        visit.require_gm()
    number = visit.sitting().number
    visit.note(scene=None)
    text = f"-# Scene {number} is put away. A GM can bring it back with `/scene number:{number}`."
    return Reply(card=Post(text))
