"""Telling of each act in the journal, whichever face made it, to all who may know (T9, T18).

Its scene's channel gets what every player may know, and each other reader the rest in private.
"""

from dataclasses import replace

from vade.app import seats
from vade.app.playing import duels
from vade.app.playing.play import Played
from vade.app.reports import advance_report, odds_report
from vade.app.screens import news
from vade.app.screens.awaited import awaited
from vade.app.screens.news import Act
from vade.app.session import NO_SCENE, Position
from vade.core.moves import Advance, Reveal, Whisper
from vade.core.parts import covers
from vade.core.text import as_label
from vade.core.views.log import Line
from vade.core.views.visibility import GM
from vade.faces.discord.context import Caller, ChannelScene, Context
from vade.faces.discord.controls import Control
from vade.faces.discord.markup import escape, mention
from vade.faces.discord.messages import Post
from vade.faces.discord.stored import Message, Outbox, Pings, SceneRecord
from vade.faces.discord.views.cards import AS_IT_STANDS
from vade.faces.discord.views.rendering import draw, log_messages

HINTS = {
    Whisper.verb(): "Answer there with `/whisper`.",
    Reveal.verb(): "`/status` there shows all that you know.",
}
IN_HIDDEN = "The scene is hidden. `/scene` there shows it to you alone, with your moves."


def tell(context: Context, played: Played | None = None, heading: str = "") -> bool:
    """Put in the outbox whatever is yet to be told. False if there was nothing.

    What was `played` is the caller's doing, and may have a `heading` of its own.
    """
    box, own = context.load(Outbox) or Outbox(), played.entries if played else []
    if (told := box.told) is None:  # what was played before the bot came is no news
        box.told = own[0].id - 1 if own else news.newest(context.public)
    try:
        acts = list(news.acts_after(context.public, box.told or 0))
        at_home = replace(context, caller=Caller(context.caller.server))
        for act in acts:
            box.told = act.made[-1].id  # first, so that one that fails holds up no other
            is_own = act.made[0].id in [entry.id for entry in own]
            doer = context if is_own else at_home.at(box.home)
            if doer.caller.channel:
                box.add(doer.caller.channel)  # its card may show the clock or a portrait
            if act.scene == NO_SCENE:
                _tell_of_campaign(doer, box, act, acts)
            else:
                _tell_of_scene(doer, box, act, heading if is_own else "")
    finally:
        if box.told != told:
            context.save(box)
    return box.told != told


def announce(context: Context, text: str) -> None:
    """Say something in the channel that is in no journal, above its card."""
    tell(context)
    with context.changing(Outbox) as box:
        box.add(context.caller.channel, [Message(text=text)] if text else [])


def _tell_of_campaign(context: Context, box: Outbox, act: Act, acts: list[Act]) -> None:
    """But for what its echo among the `acts` tells the same channel, such as the new date."""
    lines, shown = act.lines(context.public.sight(NO_SCENE)), context.players_scene()
    for echo in acts:
        is_here = shown and echo.is_echo and echo.scene == shown.number
        if is_here and echo.told[0].target == act.told[0].id:
            lines = [line for line in lines if line not in _public_lines(echo)]
    if lines and (context.caller.user or shown):
        box.add(context.caller.channel, log_messages(_heading(context, act), lines, act.struck))


def _tell_of_scene(context: Context, box: Outbox, act: Act, heading: str) -> None:
    record = context.load(SceneRecord, act.scene)
    there = context.at(record.channel) if record else _place_for(context, act)
    if there and (posts := _in_public(there, act, record, heading)) is not None:
        box.add(there.caller.channel, posts)
        if posts and not (act.is_echo or (record and record.duel)):
            box.home = there.caller.channel
    for user, messages in in_private(context, act).items():
        box.add(user, messages)


def _place_for(home: Context, act: Act) -> Context | None:
    """A scene begun outside Discord takes the place of the one it follows, or of one that ended."""
    if not act.position or act.position.hidden or act.is_echo:
        return None
    follows = news.followed_on_from(home.public, act.scene)
    there = home.at(record.channel) if (record := home.load(SceneRecord, follows)) else home
    if not (shown := there.players_scene()) or shown.record.duel:
        return None
    has_ended = shown.turn.outcome and shown.number < act.scene
    return there if shown.number == follows or has_ended else None


def _in_public(
    context: Context, act: Act, record: SceneRecord | None, heading: str
) -> list[Message] | None:
    """For the scene's channel. None if not even its card is to change."""
    position, channel = act.position, context.channel
    if position and not position.hidden and (not record or channel.hidden == act.scene):
        before, now = context.players_scene(), context.host(position, record or SceneRecord())
        what = "a new scene" if act.made[0].kind == "start" else "a scene is revealed"
        story = news.lines(news.so_far(context.public, act), position.players_see)
        return _above_card(
            log_messages(with_scene_left(caption(context, what), before, now), story)
        )
    if not record or channel.scene != act.scene:
        return None
    if position and position.hidden:  # so the players go back to the scene before (T15)
        context.host(position, record)
    if not position or position.hidden:
        return []
    if record.duel and duels.is_closed(context.public, act.scene):
        return None
    return _above_card(_of_move(context, act, position, heading))


def _public_lines(act: Act) -> list[Line]:
    lines = act.lines(act.position.players_see) if act.position else []
    # An advance always tells the date, and that it has an echo here may be a hidden scene's doing.
    return [] if act.is_echo and act.told[-1].verb == Advance.verb() and len(lines) == 1 else lines


def _of_move(context: Context, act: Act, position: Position, heading: str) -> list[Message]:
    last, sight = act.told[-1], position.players_see
    lines, heading = _public_lines(act), "" if act.is_echo else heading
    if not (lines or heading):  # a move that is all secret only changes the card where it is
        wanted = caption(context, last.verb) if last.mover else "A die is wanted"
        return [Message(text=f"-# {wanted}")] if last.wanted and not act.struck else []
    heading = "" if act.is_filler else heading or _heading(context, act)
    messages = log_messages(heading, lines, act.struck)
    messages[-1].is_filler = act.is_filler
    if not act.struck and (curves := advance_report.curves(last, sight)):
        messages[-1].curves = draw(curves, 4000).text
        messages[-1].account = Control("account", position.mark, last.stamp).id
    return messages


def _above_card(messages: list[Message]) -> list[Message]:
    """A curve or a file would go with the next drawing of the card, so that gets its own post."""
    has_more = any(each.curves or each.whole for each in messages[-1:])
    return [*messages, Message(text=AS_IT_STANDS)] if has_more else messages


def in_private(context: Context, act: Act) -> dict[int, list[Message]]:
    """By user. The caller is left out, since they are answered where they asked."""
    if not act.position:
        return {}
    hint = IN_HIDDEN if act.position.hidden else HINTS.get(act.made[0].verb, "")
    record = context.load(SceneRecord, act.scene)
    heading = f"For you alone, from <#{record.channel}>. {hint}" if record else "For you alone."
    gms, found = dict.fromkeys(context.gms.known, GM), {}
    for user, seat in (*seats.of_users(context.public).items(), *gms.items()):
        if user != context.caller.user and (lines := act.private_lines(seat)):
            found[user] = log_messages(heading.strip(), lines, act.struck)
            for message in found[user]:
                message.reader = "gm" if seat.gm else "player"
    return found


def _heading(context: Context, act: Act) -> str:
    first = act.made[0]
    if act.is_echo:
        is_time = act.told[0].verb == Advance.verb()
        return "Undone elsewhere" if act.struck else "Time passes" if is_time else "Meanwhile"
    if first.kind in ("undo", "redo", "cancel"):
        return caption(context, Played.of(*act.made).taken_back.rstrip("."))
    if first.kind == "aside" and not context.caller.user:
        return ""  # its lines say who spoke
    return "The foe plays" if first.by_vade and not act.waited else caption(context, first.verb)


def caption(context: Context, what: str) -> str:
    user = context.caller.user
    return f"{as_label(what)} · {context.name(user)}" if user else as_label(what)


def with_scene_left(heading: str, left: ChannelScene | None, now: ChannelScene) -> str:
    """The heading, and a word on the scene that the channel has just left, if there is one."""
    if not left or left.number == now.number:
        return heading
    number, outcome = left.public_number, left.turn.outcome
    said = f"Scene {number} is put away{'' if outcome else ', unfinished'}."
    if outcome and not now.record.duel:
        ended = escape(odds_report.label(left.system, outcome))
        said = f"The GM has moved on from scene {number}, which ended: {ended}."
    return f"{heading}\n-# {said}"


# Pings, which only those who asked for them get


def pings(context: Context, users: set[int], text: str) -> list[Post]:
    asked = sorted(users & (context.load(Pings) or Pings()).users.keys())
    return [Post(f"{' '.join(map(mention, asked))} {text}", pings=asked)] if asked else []


def pings_for_turn(context: Context) -> list[Post]:
    """After public news. Nobody is pinged for their own move, or twice for one turn."""
    if not (context.load(Pings) and (here := context.players_scene())):
        return []
    channel, caller, head = context.channel, {context.caller.user}, here.position.head
    users = _awaited_users(here)
    # Whoever has just moved is to be told again, once someone has answered.
    told = users if head == channel.awaited_at else users - caller
    context.update_channel(awaited=told, awaited_at=head)
    text = "It is your roll." if here.position.waiting else "It is your turn."
    return pings(context, users - channel.awaited - caller, text)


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
