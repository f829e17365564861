"""Telling of what was done: the channel what players may know, and a GM the rest in private."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from vade.app.seat_view import lines_of
from vade.campaign.journal import Entry
from vade.core.text import sentence
from vade.core.views.log import Line
from vade.core.views.visibility import Sight
from vade.faces.discord import cards, queries
from vade.faces.discord.context import ChannelScene, Context
from vade.faces.discord.markup import mention
from vade.faces.discord.messages import Post
from vade.faces.discord.rendering import log_post
from vade.faces.discord.replies import Reply, Step
from vade.faces.discord.stored import ChannelRecord, Seats

EVERYONE = Sight(frozenset())
FOR_GMS = "As only GMs see it"


def caption(context: Context, what: str) -> str:
    return f"{sentence(what.replace('_', ' '))} · {mention(context.caller.user)}"


def told(entry: Entry, sight: Sight) -> list[Line]:
    """Whoever may still flee must not choose by the other's die (T14)."""
    if entry.wanted and entry.wanted.ask_once and sight.topics is not None:
        return []
    return lines_of(entry, sight)


def _news(entries: Sequence[Entry], waited: Entry | None, sight: Sight) -> list[Line]:
    """A move that waited for a die is told from its start again, so leave out what was told."""
    old = told(waited, sight) if waited else []
    lines = (line for entry in entries for line in told(entry, sight))
    return [line for at, line in enumerate(lines) if old[at : at + 1] != [line]]


def report(
    now: ChannelScene, heading: str, entries: Sequence[Entry], waited: Entry | None = None
) -> Reply:
    """`waited` is the move that was waiting for a die before these."""
    public, own = (_news(entries, waited, each) for each in (now.position.players_see, now.sight))
    news = None  # a move that is all secret only changes the card where it is
    if public or not now.seat.gm:
        news = log_post(heading, public)
    elif entries[-1].wanted and not now.position.hidden:
        news = Post("-# A die is wanted")
    reply = with_card(now, news)
    panel_tells_it = reply.then and len(entries) == 1 and now.position.scene.table.foe_plays == "no"
    if own != public and not panel_tells_it:
        reply = replace(reply, private=log_post(FOR_GMS, own))
    return replace(reply, elsewhere=echoes(now.context, entries[-1]))


def with_card(now: ChannelScene, news: Post | None) -> Reply:
    """A private panel that was clicked is brought up to date too, once the channel is.

    Of a hidden scene the channel is told nothing, and the GM has only the panel (T15).
    """
    context, channel = now.context, now.context.channel
    if now.position.hidden:
        card = _withdrawn(now) if channel.scene == now.number else None
        return Reply(card=card, private=news, then=queries.panel, then_solves=True)
    if channel.hidden == now.number:
        news = _revealed(now)
    then = queries.panel if context.caller.in_private else None
    return Reply(card=cards.card(now, news), then=then, then_solves=True)


def _withdrawn(now: ChannelScene) -> Post:
    """The card that takes the place of a scene that has just been hidden."""
    now.context.host(now.number, now.seats)
    earlier = now.context.players_scene()
    return cards.card(earlier) if earlier else Post()


def _revealed(now: ChannelScene) -> Post:
    """The story so far, of a scene that has just become the players'."""
    now.context.host(now.number, now.seats)
    played = [entry for entry in now.context.campaign.log(now.number) if not entry.struck]
    lines = _news(played, None, now.position.players_see)
    return log_post(caption(now.context, "a scene is revealed"), lines)


def echoes(context: Context, entry: Entry, struck: bool = False) -> dict[int, Step]:
    """For each channel, what an advance in another scene did to its players' own (T8)."""
    following = context.campaign.store.entries(after=entry.id)
    found: dict[int, Step] = {}
    for echo in takewhile(lambda each: each.kind == "echo", following):
        if seats := context.load(Seats, echo.scene):
            channel = context.load(ChannelRecord, seats.channel)
            if channel and channel.scene == echo.scene:
                found[seats.channel] = partial(_echo, echo, struck)
    return found


def _echo(echo: Entry, struck: bool, context: Context) -> Reply:
    if not ((here := context.players_scene()) and here.number == echo.scene):
        return Reply()
    lines = lines_of(echo, here.position.players_see)
    heading = "Undone: advance" if struck else "Time passes"
    return Reply(card=cards.card(here, log_post(heading, lines, struck)))


def keeping_the_card(context: Context, step: Step) -> Reply:
    """Take a step outside any scene, and redraw the card only if that has changed its looks."""
    before = _players_card(context)
    reply, after = step(context), _players_card(context)
    return replace(reply, card=after) if after and not cards.look_alike(before, after) else reply


def _players_card(context: Context) -> Post | None:
    return cards.card(here) if (here := context.players_scene()) else None
