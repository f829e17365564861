"""Making moves, and telling the channel of them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from vade.campaign.entries import NO_SCENE, Entry
from vade.core.errors import BadInput, IllegalMove, Missing
from vade.core.events import Line
from vade.core.model import specs
from vade.core.moves import Advance, Move, Set
from vade.core.secrets import GM, Seat, Sight
from vade.core.text import fold, listed, sentence
from vade.faces.discord import cards, forms, looking, uploads
from vade.faces.discord.drawing import story
from vade.faces.discord.markup import mention, plain
from vade.faces.discord.replies import Control, Form, Post, Reply, whisper
from vade.faces.discord.visit import Sitting, Visit
from vade.faces.screen import Choice, lines_of, screen
from vade.scenes import files, lines
from vade.scenes.attachments import Notes

EVERYONE, GM_SIGHT = Sight(frozenset()), Sight(None)


def _news(entry: Entry, waited: Entry | None, sight: Sight) -> list[Line]:
    """A move that waited for a die is told from its start again, so leave out what was told."""
    old = lines_of(waited, sight) if waited else []
    return [line for at, line in enumerate(lines_of(entry, sight)) if old[at : at + 1] != [line]]


def caption(visit: Visit, what: str) -> str:
    return f"{sentence(what.replace('_', ' '))} · {mention(visit.caller.user)}"


def told(before: Sitting, entry: Entry) -> Reply:
    """The channel gets what players may know, and a GM the rest in private."""
    visit, waited = before.visit, before.position.waiting
    now = visit.sitting()
    public = _news(entry, waited, now.position.players_see)
    news = None  # a move that is all secret only changes the card where it is
    if public or not now.seat.gm:
        news = story(caption(visit, entry.verb), public)
    elif entry.wanted:
        news = Post("-# A die is wanted")
    reply = with_card(now, news)
    if not reply.then and (own := _news(entry, waited, now.sight)) != public:
        return replace(reply, private=story("As only GMs see it", own))
    return reply


def with_card(now: Sitting, news: Post | None) -> Reply:
    """A private panel that was clicked is brought up to date too, once the channel is."""
    then = looking.panel if now.visit.caller.in_private else None
    return Reply(card=cards.card(now, news), then=then, then_solves=True)


def _play(
    sitting: Sitting, move: Move, dice: Sequence[str] = (), seat: Seat | None = None
) -> Reply:
    if dice and sitting.seats.duel and not sitting.position.scene.table.real_dice:
        raise IllegalMove("This duel was agreed with vade's dice, so none can be typed.")
    entry = sitting.visit.campaign.play(
        sitting.number, move, dice, seat=seat or sitting.seat, follows=sitting.position.head
    )
    return told(sitting, entry)


def _play_parsed(sitting: Sitting, parsed: lines.Parsed) -> Reply:
    if parsed.move is not Set:
        return _play(sitting, lines.make_move(parsed.move, parsed.args), parsed.dice)
    changes, notes = files.with_files(sitting.system, parsed.args["changes"])
    return _noted(_play(sitting, lines.make_move(Set, {"changes": changes}), parsed.dice), notes)


def _noted(reply: Reply, notes: Notes) -> Reply:
    """The GM alone is shown what was read."""
    checks = [Line(note) for _, note in notes]
    return replace(reply, private=story("Check these", checks)) if checks else reply


def _choice(sitting: Sitting, verb: str) -> Choice:
    sitting.require_seat()
    seen = screen(sitting.position, sitting.seat, with_odds=False)
    if seen.waiting:
        raise IllegalMove("A move is waiting for a die. Roll it, or undo.")
    if not (choice := next((each for each in seen.choices if each.verb == verb), None)):
        raise IllegalMove(f"That move is not open to you now. {seen.prompt}.")
    return choice


# Buttons, selects and forms


def open_form(visit: Visit, control: Control) -> Reply:
    """Or make the move at once, if this seat has nothing to fill in."""
    sitting = visit.sitting(control)
    verb, _, needed = (control.arg or control.picked[0]).partition(".")
    choice = _choice(sitting, verb)
    if form := forms.move_form(sitting, choice, full=control.action == "options", needed=needed):
        return Reply(form=form)
    return Reply(then=partial(filled, control=control.to("move", verb)))


def filled(visit: Visit, control: Control) -> Reply:
    """Make the move, with whatever its form was given."""
    sitting = visit.sitting(control)
    choice = _choice(sitting, control.arg)
    try:
        return _play_parsed(sitting, forms.read_move(sitting, choice.move, choice.args, control))
    except Missing as error:
        if not (spec := specs(choice.move).get(error.field or "")):
            raise
        again = sitting.control("form", f"{choice.verb}.{spec.key}")
        text = f"**{plain(spec.label)}**: {plain(error.message)}"
        return Reply(private=Post(text, rows=[[again.button("Fill it in", "primary")]]))


def open_die(visit: Visit, control: Control) -> Reply:
    sitting = visit.sitting(control)
    waiting = screen(sitting.position, sitting.seat, with_odds=False).waiting
    if not (waiting and waiting.yours and waiting.wanted):
        raise IllegalMove("That is not your roll.")
    label = f"What did the {waiting.wanted.die} show?"
    hint = "The total, or each face with + between"
    entry = forms.text_input(forms.DICE, label, waiting.text, hint, required=True)
    return Reply(form=Form("Your roll", sitting.control("die"), [entry]))


def answer(visit: Visit, control: Control) -> Reply:
    sitting = visit.sitting(control)
    dice = lines.read_dice(str(control.given.get(forms.DICE, "")))
    if control.given and not dice:
        raise BadInput("Type the number that you rolled.")
    entry = visit.campaign.answer(sitting.number, dice, seat=sitting.seat, follows=control.head)
    return told(sitting, entry)


def picked(visit: Visit, control: Control) -> Reply:
    """One select of a list has changed. The choices in the others stay as they are."""
    sitting = visit.sitting(control)
    sitting.require_gm()
    which, page = map(int, control.arg.split("."))
    path, spec = cards.lists(sitting)[which]
    had, offered = cards.held(sitting, path), cards.pages(spec)[page]
    changes = {
        f"{path}+": [word for word in control.picked if word not in had],
        f"{path}-": [word for word in offered if word in had and word not in control.picked],
    }
    changes = {key: words for key, words in changes.items() if words}
    card = _play(sitting, Set(changes=changes)).card if changes else None
    return Reply(card=card, panel=cards.picker(visit.sitting(), which))


# Slash commands


def typed(visit: Visit, line: str, dice: str = "") -> Reply:
    sitting = visit.sitting()
    sitting.require_seat()
    parsed = lines.parse(sitting.system, line)
    return _play_parsed(sitting, parsed._replace(dice=parsed.dice + lines.read_dice(dice)))


def change(visit: Visit, written: str) -> Reply:
    """With no scene here, only the campaign's place can be set."""
    visit.require_gm()
    parsed = lines.arguments(Set, lines.words(written))
    if not (sitting := visit.here()):
        return _outside_scenes(visit, lines.make_move(Set, parsed.args))
    sitting.require_gm()
    return _play_parsed(sitting, parsed)


def attach(visit: Visit, path: str) -> Reply:
    sitting = visit.sitting()
    sitting.require_gm()
    before = sitting.position.scene.model_dump()
    changes, notes = uploads.read(sitting.system, {path: visit.uploads["file"]}, before)
    return _noted(_play(sitting, Set(changes=changes)), notes)


def advance(visit: Visit, to: str | None, by: str | None) -> Reply:
    visit.require_gm()
    move = lines.make_move(Advance, {"to": to, "by": by})
    if (sitting := visit.here()) and not sitting.seats.duel:
        return _play(sitting, move)
    return _outside_scenes(visit, move)


def _outside_scenes(visit: Visit, move: Move) -> Reply:
    entry = visit.campaign.play(NO_SCENE, move)
    public, own = lines_of(entry, EVERYONE), lines_of(entry, GM_SIGHT)
    return Reply(
        public=story(caption(visit, entry.verb), public) if public else None,
        private=story("As only GMs see it", own) if own != public else None,
    )


def real_dice(visit: Visit, real: bool, side: str | None) -> Reply:
    """A player chooses for their own side. A GM chooses for any, and by default for the GM's."""
    sitting = visit.sitting()
    sitting.require_seat()
    if sitting.seats.duel:
        raise IllegalMove("A duel's dice are agreed in its challenge.")
    seat, every = sitting.seat, sitting.system.sides
    own = seat.sides or {each for each in every if each not in sitting.player_sides} or set(every)
    sides = {fold(side)} if side else set(own)
    if not (seat.gm or sides <= seat.sides):
        raise IllegalMove("You can choose only for your own side.")
    had = set(sitting.position.scene.table.real_dice)
    if (wanted := had | sides if real else had - sides) == had:
        return whisper("That is how it is already.")
    _play(sitting, Set(changes={"table.real_dice": sorted(wanted)}), seat=GM)
    whose = plain(listed([sitting.called(each) for each in every if each in sides]))
    news = story(caption(visit, "real dice" if real else "the bot's dice") + f" · for {whose}", [])
    return with_card(visit.sitting(), news)
