"""Everything that is only looked at. All of it goes privately to the one who asked."""

from dataclasses import replace

from discord.app_commands import describe, rename

from vade.app import character_files, links, seats
from vade.app.files import transcripts
from vade.app.planning import subjects
from vade.app.reports import campaign_report
from vade.app.screens import asked_odds
from vade.app.screens.seat_view import preview, screen
from vade.core.errors import BadInput, IllegalMove
from vade.core.text import fold
from vade.core.views.shapes import Remark, Shape
from vade.core.views.visibility import SPECTATOR, Seat
from vade.faces.discord import slash
from vade.faces.discord.commands.new_scenes import titles
from vade.faces.discord.context import NO_SCENE_HERE, ChannelScene, Context
from vade.faces.discord.controls import Control, is_value
from vade.faces.discord.markup import escape
from vade.faces.discord.messages import Post, Reply, sendable
from vade.faces.discord.views import panels
from vade.faces.discord.views.rendering import shapes_post
from vade.inputs import typed_lines

AS_SEAT = "GM: only what this character's player knows"


@slash.action(slash.LIVE_ODDS, "look")
def panel(context: Context, control: Control) -> Reply:
    return panels.reply(context.scene(control, fresh=False))


@slash.action(slash.LIVE_ODDS, "gm")
def gm_panel(context: Context, control: Control) -> Reply:
    context.require_gm()
    return panel(context, control)


def _taken_seats(context: Context) -> slash.Suggestions:
    return [(each.label, "") for each in links.taken_seats(context.session).values()]


def _seat_named(context: Context, name: str) -> Seat:
    """A person's, or that of a one-off or a list that has a player."""
    context.require_gm()
    for each in links.taken_seats(context.session).values():
        if fold(each.label) == fold(name):
            return Seat(people=frozenset([each.id]))
    return seats.seat_named(context.session, name)


@slash.command("Privately: all that you may see of this scene, however long", slash.READ)
@describe(as_players="GM: what the players see in this channel", as_seat=AS_SEAT)
@rename(as_seat="as")
@slash.suggest(as_seat=_taken_seats)
def status(context: Context, as_players: bool = False, as_seat: str = "") -> Reply:
    if as_seat or (as_players and context.is_gm):
        return _as_another(context, as_seat)
    here = context.scene()
    return Reply(private=_status(here, here.seat))


def _status(here: ChannelScene, seat: Seat) -> Post:
    seen = screen(here.position, seat, with_odds=False)
    sign = [Remark(seen.secrecy)] if seen.secrecy else []
    return shapes_post(seen.title, [*sign, *seen.shapes])


@slash.command(
    "Your character as a file, in a game with a routine. The GM's has the herd", slash.READ
)
def save(context: Context) -> Reply:
    here = context.scene()
    file = character_files.of_scene(here.session, here.position)
    return Reply(private=Post("Here it is, to keep.", file=file))


@slash.action(slash.READ, "players")
def as_players_see(context: Context, control: Control) -> Reply:
    context.require_gm()
    return _as_another(context, next(iter(control.picked), ""))


def _as_another(context: Context, name: str) -> Reply:
    """What one character's player sees in this channel or, with no name, what they all do."""
    seat = _seat_named(context, name) if name else SPECTATOR
    who = f"{escape(name)}'s player sees" if name else "players see"
    others = {label: label for label, _ in _taken_seats(context) if is_value(label)}
    rows = [Control("players", 0, 0).menu("See it as one player does…", others)]
    if not (here := context.scene_if_any(seat)):
        return Reply(private=Post(f"In this channel, {who} no scene.", rows=rows))
    text = f"-# Scene {here.position.number_for(seat)}, as {who} it"
    return Reply(private=replace(_status(here, seat), text=text, rows=rows))


@slash.command("Privately: the odds from here, if you may know them", slash.PLANNING)
@describe(
    what_if="With these changes, as PATH=VALUE. Nothing is saved",
    move="Of this one move, with its options",
    best_moves="A map of each side's best move",
    prepared="GM: of this prepared scene, and not the channel's",
)
@slash.suggest(prepared=titles)
def odds(
    context: Context,
    what_if: str = "",
    move: str = "",
    best_moves: bool = False,
    prepared: str = "",
) -> Reply:
    if move and (what_if or best_moves or prepared):
        raise BadInput("Ask about a move on its own, without what_if, best_moves or prepared.")
    changes = typed_lines.read_changes(what_if)
    if prepared:
        context.require_gm()
        what = subjects.prepared(context.session, prepared)
        title = what.draft.prepared
        shapes = asked_odds.in_full(context.session, what.changed(changes), best_moves)
    else:
        here = context.scene()
        title = here.position.title_for(here.seat)
        shapes = (
            _odds_of_move(here, move)
            if move
            else asked_odds.of_scene(here.session, here.position, changes, best_moves)
        )
    return Reply(private=shapes_post(f"{title}, if {what_if}" if what_if else title, shapes))


def _odds_of_move(here: ChannelScene, line: str) -> list[Shape]:
    cast = here.position.seen_by(here.seat).cast()
    kind, args, _ = typed_lines.parse(here.system, line, cast=cast)
    made = typed_lines.make_move(kind, args)
    if shapes := preview(here.position, made, here.seat, here.session.run):
        return shapes
    raise BadInput("That move has no odds that you may know. Ask for the odds without it.")


@slash.gm_command("the clock, the characters, the scenes and what is due", slash.READ)
def campaign(context: Context) -> Reply:
    return Reply(private=shapes_post("The campaign", campaign_report.everything(context.session)))


@slash.command("Privately: what was played, as a file", slash.READ)
@describe(
    format="Markdown, unless you choose another",
    for_players="GM: leave out the secrets",
    campaign="GM: every scene, not just this one",
    as_seat=AS_SEAT,
)
@rename(as_seat="as")
@slash.one_of(format={key: form.label for key, form in transcripts.FORMATS.items()})
@slash.suggest(as_seat=_taken_seats)
def transcript(
    context: Context,
    format: str = "markdown",
    for_players: bool = False,
    campaign: bool = False,
    as_seat: str = "",
) -> Reply:
    other = _seat_named(context, as_seat) if as_seat else SPECTATOR if for_players else None
    if campaign:
        context.require_gm()  # other scenes may be in channels that a player cannot see
        seat, number = other or context.session.seat, None
    elif here := (context.scene_if_any(other) if other else context.scene()):
        seat, number = other or here.seat, here.number
    else:
        raise IllegalMove(NO_SCENE_HERE)
    about = "This has only what players know."
    if seat.gm:
        about = "This has the GM's secrets in it."
    elif seat.people:
        about = "This has what one player knows, with their own secrets."
    file = transcripts.as_file(context.session, number, format, seat)
    return Reply(private=Post(about, file=sendable(file)))
