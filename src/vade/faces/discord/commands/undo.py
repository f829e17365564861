"""Undo and redo. They take a GM or, in a duel, both players."""

from dataclasses import replace

from discord.app_commands import describe

from vade.app.playing import duels, play
from vade.app.screens.news import act_of
from vade.app.session import NO_SCENE
from vade.core.errors import IllegalMove
from vade.faces.discord import slash
from vade.faces.discord.context import ChannelScene, Context
from vade.faces.discord.controls import Control
from vade.faces.discord.messages import Post, Reply, private_reply
from vade.faces.discord.views import answers, news

OUTSIDE = "Outside any scene: what was done to a character, a prepared scene or the clock"


@slash.command("Take back the last move: a GM, or both players of a duel")
@describe(campaign=OUTSIDE)
def undo(context: Context, campaign: bool = False) -> Reply:
    return _take_back(context, None if campaign else context.scene(), "undo")


@slash.command("Restore the move that was undone, with the same dice")
@describe(campaign=OUTSIDE)
def redo(context: Context, campaign: bool = False) -> Reply:
    return _take_back(context, None if campaign else context.scene(), "redo")


@slash.action(slash.WRITE, "undo", "redo")
def pressed(context: Context, control: Control) -> Reply:
    return _take_back(context, context.scene(control), control.action)


def _take_back(context: Context, here: ChannelScene | None, kind: str) -> Reply:
    number, head = (here.number, here.head) if here else (NO_SCENE, None)
    if not (here and here.record.duel):
        context.require_gm()
        played = (play.undo if kind == "undo" else play.redo)(context.session, number, follows=head)
    elif asking := _consent(here, kind):
        return asking
    else:
        played = duels.take_back(here.session, number, kind, here.head)
    news.tell(context, played)
    now = here.afresh() if here else None
    seen = now.position.players_see if now else context.public.sight(NO_SCENE)
    is_shown = context.caller.in_private or act_of(context.public, played.entries, None).lines(seen)
    reply = answers.with_panel(now) if now else Reply()
    return reply if is_shown else replace(reply, private=Post(played.taken_back.replace("_", " ")))


def _consent(here: ChannelScene, kind: str) -> Reply | None:
    """None once the other player has asked for the same."""
    here.require_seat()
    position, asked, user = here.position, here.record.asked, here.context.caller.user
    if not (position.can_redo if kind == "redo" else position.can_undo or position.waiting):
        raise IllegalMove(f"There is no move to {kind}.")
    if asked == (kind, here.head, user):
        return private_reply("You have asked. Now your opponent must agree.")
    if asked and asked[:2] == (kind, here.head):
        return None
    here.record.asked = kind, here.head, user
    here.context.save(here.record, here.number)
    news.announce(here.context, f"-# {news.caption(here.context, f'asks to {kind}')}")
    return answers.with_panel(here)
