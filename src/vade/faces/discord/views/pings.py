"""Telling those who asked for it, and nobody else, that play waits for them."""

from vade.app.screens.awaited import awaited
from vade.core.parts import covers
from vade.faces.discord.context import ChannelScene, Context
from vade.faces.discord.markup import mention
from vade.faces.discord.messages import Post
from vade.faces.discord.stored import Pings


def to(context: Context, users: set[int], news: str) -> list[Post]:
    asked = sorted(users & (context.load(Pings) or Pings()).users.keys())
    return [Post(f"{' '.join(map(mention, asked))} {news}", pings=asked)] if asked else []


def for_the_turn(context: Context) -> list[Post]:
    """After public news. Nobody is pinged for their own move, or twice for one turn."""
    if not (context.load(Pings) and (here := context.players_scene())):
        return []
    channel, caller, head = context.channel, {context.caller.user}, here.position.head
    users = _awaited_users(here)
    # Whoever has just moved is to be told again, once someone has answered.
    told = users if head == channel.awaited_at else users - caller
    context.update_channel(awaited=told, awaited_at=head)
    news = "It is your roll." if here.position.waiting else "It is your turn."
    return to(context, users - channel.awaited - caller, news)


def _awaited_users(here: ChannelScene) -> set[int]:
    parts = awaited(here.session, here.position).parts
    if not here.position.waiting and here.turn.side and _is_the_foes(here, here.turn.side):
        parts = []
    players = [here.player_of(part) for part in parts]
    # A GM moves for the foe, and for anyone who has no player.
    needs_gm = bool(players) and not any(players) and not here.record.duel
    return {*filter(None, players), *(here.context.gms.known if needs_gm else ())}


def _is_the_foes(here: ChannelScene, part: str) -> bool:
    """It is about to play itself, unless it has a decision to make."""
    plays_itself = here.position.scene.table.foe_plays != "no" and here.turn.obvious is not None
    return plays_itself and not covers(here.player_parts, part)
