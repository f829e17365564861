"""Who rolls real dice, whether players are waited for, and whether the foe plays itself."""

from vade.core.errors import IllegalMove
from vade.core.parts import side_of
from vade.core.text import listed
from vade.faces.discord import foe, news, queries, seats
from vade.faces.discord.context import Context
from vade.faces.discord.controls import Control
from vade.faces.discord.markup import escape
from vade.faces.discord.panels import FOE_PLAYS
from vade.faces.discord.rendering import log_post
from vade.faces.discord.replies import Reply, private_reply

PLAYERS_ROLL = {True: "Players roll for themselves", False: "Nothing waits for the players' dice"}


def real_dice(context: Context, real: bool, side: str | None) -> Reply:
    """A player chooses for their own side. A GM chooses for any, and by default for the GM's."""
    here = context.scene()
    here.require_seat()
    if here.seats.duel:
        raise IllegalMove("A duel's dice are agreed in its challenge.")
    seat, every = here.seat, here.system.sides
    own = set(map(side_of, seat.sides))
    usual = own or {each for each in every if each not in here.player_parts} or set(every)
    sides = {seats.chair_named(here, side).side} if side else usual
    if not (seat.gm or sides <= own):
        raise IllegalMove("You can choose only for your own side.")
    had = set(here.position.scene.table.real_dice)
    if (wanted := had | sides if real else had - sides) == had:
        return private_reply("That is how it is already.")
    context.campaign.switch(here.number, "real_dice", sorted(wanted))
    whose = escape(listed([here.called(each) for each in every if each in sides]))
    heading = news.caption(context, "real dice" if real else "the bot's dice")
    return news.with_card(here.afresh(), log_post(f"{heading} · for {whose}", []))


def switch(context: Context, players_roll: bool | None, foe_plays: str | None) -> Reply:
    """Say how the switches stand, after any changes."""
    here = context.scene()
    here.require_gm()
    for key, value in (("players_roll", players_roll), ("foe_plays", foe_plays)):
        if value is not None:
            context.campaign.switch(here.number, key, value)
    now = here.afresh()
    table = now.position.scene.table
    reply = private_reply(f"{PLAYERS_ROLL[table.players_roll]}. {FOE_PLAYS[table.foe_plays]}.")
    if context.caller.in_private:
        reply = Reply(then=queries.panel, then_solves=True)
    return foe.follows(now, reply) if foe_plays else reply


def pressed(context: Context, control: Control) -> Reply:
    context.scene(control, fresh=False)
    if control.picked:
        return switch(context, None, control.picked[0])
    return switch(context, control.arg.endswith(".on"), None)
