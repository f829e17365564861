"""Who is a GM, who plays which side, and which scene a channel has."""

from vade.core.errors import BadInput, IllegalMove
from vade.core.text import fold, nearest, quoted
from vade.faces.discord import cards
from vade.faces.discord.context import ChannelScene, Context, GameMasters, Seats
from vade.faces.discord.controls import Control
from vade.faces.discord.markup import MESSAGE, escape, fitting, mention
from vade.faces.discord.messages import Post
from vade.faces.discord.replies import Reply, private_reply


def appoint(context: Context, who: int, is_role: bool, is_gm: bool) -> Reply:
    if not context.caller.manager:
        raise IllegalMove("Only someone who can manage this server says who its GMs are.")
    gms = context.load(GameMasters) or GameMasters()
    group = gms.roles if is_role else gms.users
    if is_gm:
        group.add(who)
    else:
        group.discard(who)
    context.save(gms)
    return list_gms(context)


def list_gms(context: Context) -> Reply:
    gms = context.load(GameMasters) or GameMasters()
    names = [*map(mention, sorted(gms.users)), *(f"<@&{role}>" for role in sorted(gms.roles))]
    if not names:
        return private_reply("This server has no GM. Name one with `/gm add`.")
    shown = names[: fitting(names, MESSAGE - 100)]
    if shown != names:
        shown.append("…")
    return private_reply(f"This server's GMs: {' '.join(shown)}")


def _side(here: ChannelScene, written: str) -> str:
    if here.seats.duel:
        raise IllegalMove("A duel's seats belong to the two who agreed to it.")
    if (side := fold(written)) not in here.system.sides:
        raise BadInput(f"{quoted(written)} is no side. {nearest(written, here.system.sides)}")
    return side


def claim(context: Context, control: Control) -> Reply:
    return _seat(context.scene(control, fresh=False), control.arg, context.caller.user)


def seat(context: Context, side: str, player: int | None) -> Reply:
    if player not in (None, context.caller.user):
        context.require_gm()
    return _seat(context.scene(), side, player or context.caller.user, oust=player is not None)


def _seat(here: ChannelScene, written: str, user: int, oust: bool = False) -> Reply:
    side = _side(here, written)
    if side not in here.player_sides:
        raise IllegalMove(
            "The GM runs that side, in secret. "
            f"A GM can open it to the players with: /set table.players+={side}"
        )
    holder, name = here.seats.players.get(side), escape(here.called(side), 210)
    if holder == user or (holder and not (oust and here.seat.gm)):
        text = f"{mention(holder)} already plays {name}."
        return Reply(private=cards.card(here, Post(text)))
    here.seats.players[side] = user
    here.save_seats()
    return Reply(card=cards.card(here, Post(f"-# {mention(user)} plays {name}.")))


def unseat(context: Context, written: str) -> Reply:
    here = context.scene()
    side = _side(here, written)
    if not (holder := here.seats.players.pop(side, None)):
        raise IllegalMove("Nobody has that seat.")
    if holder != context.caller.user:
        context.require_gm()
    here.save_seats()
    text = f"-# {mention(holder)} no longer plays {escape(here.called(side), 210)}."
    return Reply(card=cards.card(here, Post(text)))


def show(context: Context, number: int | None) -> Reply:
    """Post the card again. A GM can bring any of the campaign's scenes to this channel."""
    if number is not None:
        context.require_gm()
        context.campaign.position(number)  # or refuse, if there is no such scene
        context.host(number, context.load(Seats, number) or Seats())
    here = context.scene()
    return Reply(card=cards.card(here, Post(f"-# Scene {here.number}, as it stands")))


def close(context: Context) -> Reply:
    if not context.caller.manager:
        context.require_gm()
    number = context.scene().number
    context.update_channel(scene=None)
    text = f"-# Scene {number} is put away. A GM can bring it back with `/scene number:{number}`."
    return Reply(card=Post(text))
