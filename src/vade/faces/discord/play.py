"""Making moves, and telling the channel of them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from vade.app.seat_view import OpenMove, lines_of, screen
from vade.campaign.journal import NO_SCENE, Entry
from vade.core.errors import BadInput, IllegalMove, Missing
from vade.core.moves import Advance, Move, Set
from vade.core.schema.changes import Change
from vade.core.schema.fields import specs
from vade.core.text import fold, listed, sentence
from vade.core.views.log import Line
from vade.core.views.visibility import GM, Seat, Sight
from vade.faces.discord import cards, forms, pickers, queries, uploads
from vade.faces.discord.context import ChannelScene, Context
from vade.faces.discord.controls import Control
from vade.faces.discord.markup import escape, mention
from vade.faces.discord.messages import Form, Post
from vade.faces.discord.rendering import log_post
from vade.faces.discord.replies import Reply, private_reply
from vade.inputs import command_line, scene_files
from vade.inputs.attachments import Notes

EVERYONE, GM_SIGHT = Sight(frozenset()), Sight(None)


def _news(entry: Entry, waited: Entry | None, sight: Sight) -> list[Line]:
    """A move that waited for a die is told from its start again, so leave out what was told."""
    old = lines_of(waited, sight) if waited else []
    return [line for at, line in enumerate(lines_of(entry, sight)) if old[at : at + 1] != [line]]


def caption(context: Context, what: str) -> str:
    return f"{sentence(what.replace('_', ' '))} · {mention(context.caller.user)}"


def report_move(before: ChannelScene, entry: Entry) -> Reply:
    """The channel gets what players may know, and a GM the rest in private."""
    context, waited = before.context, before.position.waiting
    now = context.scene()
    public = _news(entry, waited, now.position.players_see)
    news = None  # a move that is all secret only changes the card where it is
    if public or not now.seat.gm:
        news = log_post(caption(context, entry.verb), public)
    elif entry.wanted:
        news = Post("-# A die is wanted")
    reply = with_card(now, news)
    if not reply.then and (own := _news(entry, waited, now.sight)) != public:
        return replace(reply, private=log_post("As only GMs see it", own))
    return reply


def with_card(now: ChannelScene, news: Post | None) -> Reply:
    """A private panel that was clicked is brought up to date too, once the channel is."""
    then = queries.panel if now.context.caller.in_private else None
    return Reply(card=cards.card(now, news), then=then, then_solves=True)


def _play(
    here: ChannelScene, move: Move, dice: Sequence[str] = (), seat: Seat | None = None
) -> Reply:
    if dice and here.seats.duel and not here.position.scene.table.real_dice:
        raise IllegalMove("This duel was agreed with vade's dice, so none can be typed.")
    entry = here.context.campaign.play(
        here.number, move, dice, seat=seat or here.seat, follows=here.position.head
    )
    return report_move(here, entry)


def _play_parsed(here: ChannelScene, parsed: command_line.Parsed) -> Reply:
    if parsed.move is not Set:
        return _play(here, command_line.make_move(parsed.move, parsed.args), parsed.dice)
    changes, notes = scene_files.with_files(here.system, parsed.args["changes"])
    return _noted(_play(here, Set.of(changes), parsed.dice), notes)


def _noted(reply: Reply, notes: Notes) -> Reply:
    """The GM alone is shown what was read."""
    checks = [Line(note) for _, note in notes]
    return replace(reply, private=log_post("Check these", checks)) if checks else reply


def _open_move(here: ChannelScene, verb: str) -> OpenMove:
    here.require_seat()
    seen = screen(here.position, here.seat, with_odds=False)
    if seen.waiting:
        raise IllegalMove("A move is waiting for a die. Roll it, or undo.")
    if not (open_move := next((each for each in seen.open_moves if each.verb == verb), None)):
        raise IllegalMove(f"That move is not open to you now. {seen.prompt}.")
    return open_move


# Buttons, selects and forms


def open_form(context: Context, control: Control) -> Reply:
    """Or make the move at once, if this seat has nothing to fill in."""
    here = context.scene(control)
    verb, _, needed = (control.arg or control.picked[0]).partition(".")
    open_move = _open_move(here, verb)
    if form := forms.move_form(here, open_move, full=control.action == "options", needed=needed):
        return Reply(form=form)
    return Reply(then=partial(make_move, control=control.to("move", verb)))


def make_move(context: Context, control: Control) -> Reply:
    """Make the move, with whatever its form was given."""
    here = context.scene(control)
    open_move = _open_move(here, control.arg)
    try:
        return _play_parsed(here, forms.read_move(here, open_move.move, open_move.args, control))
    except Missing as error:
        if not (spec := specs(open_move.move).get(error.field or "")):
            raise
        again = here.control("form", f"{open_move.verb}.{spec.key}")
        text = f"**{escape(spec.label)}**: {escape(error.message)}"
        return Reply(private=Post(text, rows=[[again.button("Fill it in", "primary")]]))


def open_die(context: Context, control: Control) -> Reply:
    here = context.scene(control)
    waiting = screen(here.position, here.seat, with_odds=False).waiting
    if not (waiting and waiting.yours and waiting.wanted):
        raise IllegalMove("That is not your roll.")
    label = f"What did the {waiting.wanted.die} show?"
    hint = "The total, or each face with + between"
    entry = forms.text_input(forms.DICE, label, waiting.text, hint, required=True)
    return Reply(form=Form("Your roll", here.control("die"), [entry]))


def answer_die(context: Context, control: Control) -> Reply:
    here = context.scene(control)
    dice = command_line.read_dice(str(control.given.get(forms.DICE, "")))
    if control.given and not dice:
        raise BadInput("Type the number that you rolled.")
    entry = context.campaign.answer(here.number, dice, seat=here.seat, follows=control.head)
    return report_move(here, entry)


def change_list(context: Context, control: Control) -> Reply:
    """One select of a list has changed. The choices in the others stay as they are."""
    here = context.scene(control)
    here.require_gm()
    which, page = map(int, control.arg.split("."))
    path, spec = pickers.list_fields(here)[which]
    had, offered = pickers.ticked_in(here, path), pickers.pages(spec)[page]
    ticked = [word for word in control.picked if word not in had]
    unticked = [word for word in offered if word in had and word not in control.picked]
    changes = [
        each for each in (Change.add(path, ticked), Change.remove(path, unticked)) if each.value
    ]
    card = _play(here, Set.of(changes)).card if changes else None
    return Reply(card=card, panel=pickers.picker(context.scene(), which))


# Slash commands


def make_typed_move(context: Context, line: str, dice: str = "") -> Reply:
    here = context.scene()
    here.require_seat()
    parsed = command_line.parse(here.system, line)
    return _play_parsed(here, parsed._replace(dice=parsed.dice + command_line.read_dice(dice)))


def change(context: Context, written: str) -> Reply:
    """With no scene here, only the campaign's place can be set."""
    context.require_gm()
    parsed = command_line.arguments(Set, command_line.words(written))
    if not (here := context.scene_if_any()):
        return _outside_scenes(context, command_line.make_move(Set, parsed.args))
    here.require_gm()
    return _play_parsed(here, parsed)


def attach(context: Context, path: str) -> Reply:
    here = context.scene()
    here.require_gm()
    before = here.position.scene.model_dump()
    changes, notes = uploads.read(here.system, {path: context.uploads["file"]}, before)
    return _noted(_play(here, Set.of(changes)), notes)


def advance(context: Context, to: str | None, by: str | None) -> Reply:
    context.require_gm()
    move = command_line.make_move(Advance, {"to": to, "by": by})
    if (here := context.scene_if_any()) and not here.seats.duel:
        return _play(here, move)
    return _outside_scenes(context, move)


def _outside_scenes(context: Context, move: Move) -> Reply:
    entry = context.campaign.play(NO_SCENE, move)
    public, own = lines_of(entry, EVERYONE), lines_of(entry, GM_SIGHT)
    return Reply(
        public=log_post(caption(context, entry.verb), public) if public else None,
        private=log_post("As only GMs see it", own) if own != public else None,
    )


def real_dice(context: Context, real: bool, side: str | None) -> Reply:
    """A player chooses for their own side. A GM chooses for any, and by default for the GM's."""
    here = context.scene()
    here.require_seat()
    if here.seats.duel:
        raise IllegalMove("A duel's dice are agreed in its challenge.")
    seat, every = here.seat, here.system.sides
    own = seat.sides or {each for each in every if each not in here.player_sides} or set(every)
    sides = {fold(side)} if side else set(own)
    if not (seat.gm or sides <= seat.sides):
        raise IllegalMove("You can choose only for your own side.")
    had = set(here.position.scene.table.real_dice)
    if (wanted := had | sides if real else had - sides) == had:
        return private_reply("That is how it is already.")
    _play(here, Set.of([Change.set("table.real_dice", sorted(wanted))]), seat=GM)
    whose = escape(listed([here.called(each) for each in every if each in sides]))
    news = log_post(
        caption(context, "real dice" if real else "the bot's dice") + f" · for {whose}", []
    )
    return with_card(context.scene(), news)
