"""Telling of what was done: the channel what all may know, and each other reader in private."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from vade.app import fillers
from vade.app.play import Played
from vade.app.reports import odds_report
from vade.app.screens import news
from vade.app.screens.news import Entry
from vade.app.session import NO_SCENE
from vade.core.moves import Advance
from vade.core.text import sentence
from vade.faces.discord.context import ChannelScene, Context
from vade.faces.discord.markup import escape
from vade.faces.discord.messages import Post
from vade.faces.discord.replies import Reply, Step
from vade.faces.discord.stored import ChannelRecord, SceneRecord
from vade.faces.discord.views import advances, cards, direct_messages, panels
from vade.faces.discord.views.rendering import log_post


def caption(context: Context, what: str) -> str:
    return f"{sentence(what.replace('_', ' '))} · {context.name(context.caller.user)}"


def with_scene_left(heading: str, left: ChannelScene | None, now: ChannelScene) -> str:
    """The heading, and a word on the scene that the channel has just left, if there is one."""
    if not left or left.number == now.number:
        return heading
    number, outcome = left.afresh().public_number, left.turn.outcome
    said = f"Scene {number} is put away{'' if outcome else ', unfinished'}."
    if outcome and not now.record.duel:
        ended = escape(odds_report.label(left.system, outcome))
        said = f"The GM has moved on from scene {number}, which ended: {ended}."
    return f"{heading}\n-# {said}"


def of_move(
    now: ChannelScene, heading: str, entries: Sequence[Entry], waited: Entry | None = None
) -> Reply:
    """`waited` is the move that was waiting for a die before these."""
    position, last = now.position, entries[-1]
    public, own = (news.lines(entries, each, waited) for each in (position.players_see, now.sight))
    is_filler = all(fillers.is_filler(now.system, entry) for entry in entries)
    post = None  # a move that is all secret only changes the card where it is
    if public:
        post = log_post("" if is_filler else heading, public)
        post = advances.added_to(post, last, position.players_see, position.mark)
    elif last.wanted and not position.hidden:
        post = Post("-# A die is wanted" if now.seat.gm else f"-# {heading}")
    reply = with_card(now, post)
    if own != public and not (reply.then or is_filler):  # or else the panel tells it
        told = log_post(panels.FOR_GMS if now.seat.gm else panels.FOR_YOU, own)
        reply = replace(reply, private=advances.added_to(told, last, now.sight, position.mark))
    return replace(
        reply,
        direct=direct_messages.of_move(now, entries, waited),
        elsewhere=echoes(now.context, entries),
        is_filler=is_filler,
    )


def outside_scenes(context: Context, played: Played, shown: Post | None = None) -> Reply:
    """Of what a GM did to the campaign itself. It is told above whatever they are to be `shown`."""
    last, gm = played.entries[-1], news.sight(context.session, NO_SCENE)
    public = news.lines(played.entries, news.sight(context.public, NO_SCENE))
    told = log_post(panels.FOR_GMS if public else "", played.told)
    if shown:
        told = replace(shown, text=told.text, file=told.file or shown.file)
    else:
        told = advances.added_to(told, last, gm, NO_SCENE)
    return Reply(
        public=log_post(caption(context, last.verb), public) if public else None,
        private=told if shown or played.told != public else None,
        elsewhere=echoes(context, played.entries),
    )


def with_card(now: ChannelScene, post: Post | None) -> Reply:
    """A private panel that was clicked is brought up to date too, once the channel is.

    Of a hidden scene the channel is told nothing, and there is only the panel (T15).
    """
    context, channel, panel = now.context, now.context.channel, panels.step_for(now)
    if now.position.hidden:
        card = _withdrawn(now) if channel.scene == now.number else None
        return Reply(card=card, private=post, then=panel)
    if channel.hidden == now.number:
        post = _revealed(now)
    return replace(_above_the_card(now, post), then=panel if context.caller.in_private else None)


def _above_the_card(now: ChannelScene, post: Post | None) -> Reply:
    """News with a curve is a post of its own, so that it outlasts the card."""
    if post and post.embeds:
        return Reply(public=post, card=cards.card(now, Post(cards.AS_IT_STANDS)))
    return Reply(card=cards.card(now, post))


def _withdrawn(now: ChannelScene) -> Post:
    """The card that takes the place of a scene that has just been hidden."""
    now.context.host(now.number, now.record)
    earlier = now.context.players_scene()
    return cards.card(earlier) if earlier else Post()


def _revealed(now: ChannelScene) -> Post:
    """The story so far, of a scene that has just become the players'."""
    context, before = now.context, now.context.players_scene()
    context.host(now.number, now.record)
    heading = with_scene_left(caption(context, "a scene is revealed"), before, now)
    played = news.so_far(now.session, now.number)
    return log_post(heading, news.lines(played, now.position.players_see))


def echoes(context: Context, entries: Sequence[Entry], struck: bool = False) -> dict[int, Step]:
    """For each channel, what a move elsewhere did to its players' people or clock (T6, T8)."""
    found: dict[int, Step] = {}
    if entries[0].scene != context.channel.scene:
        found[context.caller.channel] = partial(_echo, None, struck)
    told = [each for entry in entries for each in news.echoes(context.public, entry)]
    return found | in_their_channels(context, told, struck)


def in_their_channels(
    context: Context, entries: Sequence[Entry], struck: bool = False
) -> dict[int, Step]:
    """Tell of each entry in the channel that has its scene."""
    found: dict[int, Step] = {}
    for echo in entries:
        record = context.load(SceneRecord, echo.scene)
        channel = record and context.load(ChannelRecord, record.channel)
        if record and channel and channel.scene == echo.scene:
            found[record.channel] = partial(_echo, echo, struck)
    return found


def _echo(echo: Entry | None, struck: bool, context: Context) -> Reply:
    if not (here := context.players_scene()):
        return Reply()
    sight = here.position.players_see
    lines, is_time = echo.seen(sight) if echo else [], echo and echo.verb == Advance.verb()
    # An advance always tells the date, and that it has an echo here may be a hidden scene's doing.
    if not echo or len(lines) <= (1 if is_time else 0):
        return Reply(card=cards.card(here))
    if struck:
        return Reply(card=cards.card(here, log_post("Undone elsewhere", lines, struck)))
    post = log_post("Time passes" if is_time else "Meanwhile", lines)
    return _above_the_card(here, advances.added_to(post, echo, sight, here.position.mark))
