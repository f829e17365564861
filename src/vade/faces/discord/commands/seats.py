"""Taking and leaving seats, and how each side's dice and moves are made."""

from dataclasses import replace
from functools import partial

import discord
from discord.app_commands import describe

from vade.app import people, seats
from vade.app.playing import play
from vade.app.playing.play import Played
from vade.app.seats import Offered
from vade.core.errors import BadInput, IllegalMove
from vade.core.parts import side_of
from vade.core.text import fold, listed, nearest, quoted, sentence
from vade.core.views.visibility import SPECTATOR
from vade.faces.discord import slash
from vade.faces.discord.commands.play import CHANNEL_FIRST, then_the_foe
from vade.faces.discord.context import ChannelScene, Context
from vade.faces.discord.controls import Control
from vade.faces.discord.markup import escape
from vade.faces.discord.messages import Post, Reply, private_reply
from vade.faces.discord.views import answers, cards, news, panels

PLAYERS_ROLL = {True: "Players roll for themselves", False: "Nothing waits for the players' dice"}


def in_scene(context: Context) -> slash.Suggestions:
    here = context.scene()
    return [(each.path, sentence(here.called(each.part, here.seat))) for each in here.seats]


def _anywhere(context: Context) -> slash.Suggestions:
    """Those of the scene and then, for a GM, the campaign's other people."""
    here = context.scene_if_any()
    yield from in_scene(context) if here else ()
    seated = {each.id for each in here.seats} if here else set()
    for known in people.everyone(context.session) if context.is_gm else ():
        if not (known.person.id in seated or known.person.retired):
            yield known.name, ""


def _by_name(here: ChannelScene) -> dict[str, Offered]:
    """Each seat by its path, and by each name that the caller knows for it."""
    known = {here.called(x.part, seat): x for seat in (SPECTATOR, here.seat) for x in here.seats}
    return known | {each.path: each for each in here.seats}


def named(here: ChannelScene, written: str) -> Offered:
    if here.record.duel:
        raise IllegalMove("A duel's seats belong to the two who agreed to it.")
    known = _by_name(here)
    if seat := {fold(name): each for name, each in known.items()}.get(fold(written)):
        return seat
    raise BadInput(f"{quoted(written)} is no side. {nearest(written, known)}")


def _is_elsewhere(context: Context, written: str) -> bool:
    """Whether a GM means someone of the campaign who is not in the channel's scene."""
    if not context.is_gm:
        return False
    here = context.scene_if_any()
    return not here or fold(written) not in map(fold, _by_name(here))


@slash.action(slash.WRITE, "seat")
def claim(context: Context, control: Control) -> Reply:
    """The control must be fresh, or another character might be in that place."""
    here = context.scene(control)
    return _seat(here, named(here, control.arg or control.picked[0]), context.caller.user)


@slash.command("Play a character of this scene")
@describe(
    side="Which side or character. GM: anyone of the campaign",
    player="GM: give it to this player, even a side of yours",
)
@slash.suggest(side=_anywhere)
def seat(context: Context, side: str, player: discord.Member | None = None) -> Reply:
    user = player.id if player else context.caller.user
    if user != context.caller.user:
        context.require_gm()
    if player and _is_elsewhere(context, side):
        known = people.find(context.session, side)
        seats.give(context.session, seats.Holder(who=known.person.id, user=user))
        text = f"{context.name(user)} plays {escape(known.name)}, in every scene to come."
        return Reply(private=Post(text), then=partial(_start_waiting_foes, known.person.id))
    here = context.scene()
    return _seat(here, named(here, side), user, by_gm=bool(player) and here.seat.gm)


def _start_waiting_foes(id: str, context: Context) -> Reply:
    """Their scenes' channels hear of it as they do of any move from elsewhere."""
    play.play_on_for(context.session, id)
    return Reply()


def _seat(here: ChannelScene, seat: Offered, user: int, by_gm: bool = False) -> Reply:
    holder, name = here.player_of(seat.part), escape(here.called(seat.part), 210)
    if holder == user or (holder and not by_gm):
        text = f"{here.context.name(holder)} already plays {name}."
        return Reply(private=Post(text) if here.position.hidden else cards.card(here, text))
    if not (seat.open or by_gm):
        raise IllegalMove(
            "The GM runs that side, in secret. A GM can hand it out by giving /seat a player."
        )
    entry = seats.give(here.session, seats.Holder(who=seat.id, user=user), here.number)
    # Two members may show the same name, so it leads to this one's profile.
    linked = f"[{here.context.name(user)}](<https://discord.com/users/{user}>)"
    reply = answers.in_scene(here, Played.of(entry), f"{linked} plays {name}.")
    return then_the_foe(here, reply)


@slash.command("Give up your seat. A GM can free anyone's")
@describe(
    side="Which side or character",
    take_back="GM: run them yourself, in secret. True for a side that is usually yours",
)
@slash.suggest(side=_anywhere)
def unseat(context: Context, side: str, take_back: bool | None = None) -> Reply:
    if _is_elsewhere(context, side):
        return _unseat_person(context, people.find(context.session, side), bool(take_back))
    here = context.scene()
    seat = named(here, side)
    if take_back is None:
        take_back = here.seat.gm and seat.side in here.system.gm_sides
    if not (seat.user or (take_back and seat.open)):
        raise IllegalMove("Nobody has that seat.")
    if take_back or seat.user != context.caller.user:
        context.require_gm()
    entry = seats.take_back(here.session, seat.id, here.number) if take_back else None
    seats.unseat_user(here.session, seat.id)
    name = escape(here.called(seat.part), 210)
    text = f"{context.name(seat.user)} no longer plays {name}." if seat.user else ""
    if take_back:
        text = f"{text} The GM runs {name}.".strip()
    if entry:
        return answers.in_scene(here, Played.of(entry), text)
    if here.position.hidden:
        return replace(answers.with_panel(here), private=Post(text))
    news.announce(context, f"-# {text}")
    return answers.with_panel(here)


def _unseat_person(context: Context, known: people.Known, take_back: bool) -> Reply:
    seats.unseat_user(context.session, known.person.id)
    if not take_back:
        return private_reply(f"Nobody plays {escape(known.name)} here now.")
    seats.take_back(context.session, known.person.id)
    return private_reply(f"The GM runs {escape(known.name)}, in every scene to come.")


@slash.command("Roll real dice and type them in, or let the bot roll")
@describe(real="True: the bot asks for each roll", side="GM: whose dice, if not the GM's own")
@slash.suggest(side=in_scene)
def dice(context: Context, real: bool, side: str | None = None) -> Reply:
    here = context.scene()
    here.require_seat()
    if here.record.duel:
        raise IllegalMove("A duel's dice are agreed in its challenge.")
    every, own = here.system.sides, set(map(side_of, here.position.parts_of(here.seat)))
    usual = own or {each for each in every if each not in here.player_parts} or set(every)
    sides = {named(here, side).side} if side else usual
    had = set(here.position.scene.table.real_dice)
    if (wanted := had | sides if real else had - sides) == had:
        return private_reply("That is how it is already.")
    played = play.switch(here.session, here.number, "real_dice", sorted(wanted))
    whose = escape(listed([here.called(each) for each in every if each in sides]))
    heading = news.caption(context, "real dice" if real else "the bot's dice")
    return answers.in_scene(here, played, f"{heading} · for {whose}")


@slash.gm_command("have the foe play itself, or stop waiting for players' dice")
@describe(
    players_roll="A possession or an exchange waits for those who have seats",
    foe_plays="Who moves for the GM's side",
)
@slash.one_of(foe_plays=panels.FOE_PLAYS)
def switch(
    context: Context, players_roll: bool | None = None, foe_plays: str | None = None
) -> Reply:
    return _switch(context.gms_scene(), players_roll, foe_plays)


@slash.action(slash.WRITE, "switch")
def press_switch(context: Context, control: Control) -> Reply:
    here = context.gms_scene(control)
    if control.picked:
        return _switch(here, None, control.picked[0])
    return _switch(here, control.arg.endswith(".on"), None)


@slash.action(slash.WRITE, "assume")
def assume(context: Context, control: Control) -> Reply:
    here = context.gms_scene(control)
    play.assume_best_play(here.session, control.arg == "best")
    return Reply(then=panels.step_for(here))


def _switch(here: ChannelScene, players_roll: bool | None, foe_plays: str | None) -> Reply:
    """Say how the switches stand, after any changes."""
    for key, value in (("players_roll", players_roll), ("foe_plays", foe_plays)):
        if value is not None:
            play.switch(here.session, here.number, key, value, CHANNEL_FIRST)
    now = here.afresh()
    table = now.position.scene.table
    reply = private_reply(
        f"{PLAYERS_ROLL[table.players_roll]}. {panels.FOE_PLAYS[table.foe_plays]}."
    )
    if here.context.caller.in_private:
        reply = Reply(then=panels.step_for(now))
    return then_the_foe(now, reply, at_once=True) if foe_plays else reply
