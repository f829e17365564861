"""The scene as one seat sees it in private, with its odds and its moves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from discord import ui

from vade.app.playing import sequels
from vade.app.reports import advance_report
from vade.app.reports.odds_report import in_words
from vade.app.screens import news
from vade.app.screens.news import Entry
from vade.app.screens.seat_view import OpenMove, Screen, screen
from vade.core.features import NeverEnds
from vade.core.moves import Rolling, Set
from vade.core.schema.fields import leaves
from vade.core.views.shapes import Shape, Stop, Timeline
from vade.core.views.visibility import Sight
from vade.faces.discord.context import OUT_OF_DATE, ChannelScene, Context
from vade.faces.discord.controls import Control, Row
from vade.faces.discord.markup import escape, size
from vade.faces.discord.messages import Post, Reply, Step, private_reply
from vade.faces.discord.views import cards, figures
from vade.faces.discord.views.cards import BUTTONS_IN_ROW, in_rows, move_button
from vade.faces.discord.views.rendering import draw, in_embed, log_post

LINES_IN_PRIVATE = 26
MOST_ROWS = 5
FOR_GMS, FOR_YOU = "As only GMs see it", "As only you and the GM see it"
FOE_PLAYS = {
    "no": "The GM moves for the foe",
    "tactic": "The foe follows its tactic",
    "best": "The foe plays its best",
}


def reply(here: ChannelScene, notice: str = "") -> Reply:
    """A panel is kept fresh for a GM, and for a player who has no card to follow."""
    is_followed = here.seat.gm or here.position.hidden
    return Reply(panel=_panel(here, notice), panel_of=here.position.mark if is_followed else None)


def step_for(here: ChannelScene, notice: str = "") -> Step:
    """Shows this scene's panel, as it will be by then."""

    def show(context: Context) -> Reply:
        return reply(now, notice) if (now := context.hosted(here.number)) else Reply()

    return show


def fresh(context: Context) -> Post | None:
    """What an open panel should show now, if it is still to be followed."""
    here = context.scene_if_any()
    return _panel(here) if here and (here.seat.gm or here.position.hidden) else None


def out_of_date(context: Context, why: str = OUT_OF_DATE) -> Reply:
    """The answer to a stale control: the present card, or the present panel."""
    if not (here := context.scene_if_any()):
        return private_reply(escape(why))
    if context.caller.in_private or here.position.hidden:
        return Reply(then=step_for(here, escape(why)))
    return Reply(private=cards.card(here, f"{escape(why)} This is how it stands."))


def _panel(here: ChannelScene, notice: str = "") -> Post:
    """All that this seat may see and do, with the odds. It runs the solver."""
    seen = screen(here.position, here.seat, run=here.session.run)
    sign = escape(seen.secrecy, 600)
    embeds = [cards.scene_embed(here, seen, 3200 - size(sign), LINES_IN_PRIVATE)]
    if sign:
        embeds[0].add_field(name="Secrets", value=sign)
    embeds += in_embed(draw([*seen.odds, *_advice(seen)], 2400, LINES_IN_PRIVATE).text)
    recent = news.recent(here.session, here.position)
    if (told := news.lines(recent, here.sight)) == news.lines(recent, here.position.players_see):
        told = []  # the channel has it
    caption = notice or ((FOR_GMS if here.seat.gm else FOR_YOU) if told else "")
    rows = [row for row in _panel_moves(here, seen) if row]
    rows += _panel_tools(here, seen, recent[-1], MOST_ROWS - len(rows))
    return replace(log_post(caption, told, recent[-1].struck), embeds=embeds, rows=rows)


def more(here: ChannelScene) -> Post:
    """The GM's controls that the panel has no room for."""
    table, rows = here.position.scene.table, figures.menus(here)
    if not isinstance(here.system, NeverEnds):
        foe = here.control("switch", "foe_plays")
        rows.append(foe.menu("Who moves for the foe", FOE_PLAYS, chosen=[table.foe_plays]))
    buttons = [
        here.control("players").button("As players see it"),
        here.control("form", Set.verb()).button("Type changes"),
    ]
    if any(move.waits_for_players for move in here.system.moves):
        label = "Stop waiting for players' dice" if table.players_roll else "Wait for players' dice"
        to = "off" if table.players_roll else "on"
        buttons.append(here.control("switch", f"players_roll.{to}").button(label))
    buttons.append(here.control("gm").button("Back", "primary"))
    return Post(f"**{escape(here.position.title)}**", rows=[*rows, buttons])


def _advice(seen: Screen) -> list[Shape]:
    stops = [Stop(x.label, in_words(x.chances), x.best) for x in seen.open_moves if x.chances]
    return [Timeline("After each move", stops)] if len(stops) > 1 else []


def _panel_moves(here: ChannelScene, seen: Screen) -> Iterator[Row]:
    if seen.waiting and seen.waiting.yours:
        yield cards.die_buttons(here, seen)
    advised = any(open_move.best for open_move in seen.open_moves)
    first = [x for x in seen.open_moves if x.obvious or not x.of_gm][: 2 * BUTTONS_IN_ROW]
    yield from in_rows([move_button(here, seen, open_move, advised) for open_move in first], 2)
    rest = [each for each in (*seen.open_moves, *seen.talk) if each not in first]
    rest = [each for each in rest if each.move is not Set]  # which is among the `more`
    yield _menu(here, "form", "The GM's moves…" if here.seat.gm else "More moves…", rest)
    if here.seat.gm:
        finer = [open_move for open_move in seen.open_moves if issubclass(open_move.move, Rolling)]
        yield _menu(here, "options", "A roll with a bonus, or with your own dice…", finer)


def _menu(here: ChannelScene, action: str, placeholder: str, moves: Sequence[OpenMove]) -> Row:
    labels, helps = {x.verb: x.label for x in moves}, {x.verb: x.move.help() for x in moves}
    return here.control(action).menu(placeholder, labels, helps=helps)


def _panel_tools(here: ChannelScene, seen: Screen, last: Entry, rows: int) -> list[Row]:
    """As many as there is room for, and then the way to the rest."""
    refresh = here.control("look").button("Refresh")
    if not here.seat.gm:
        return [[refresh]]
    tools = [*cards.undo_buttons(here, seen), *_shortcuts(here, seen, last)][
        : rows * BUTTONS_IN_ROW - 2
    ]
    return in_rows([refresh, *tools, here.control("more").button("Change…")], rows)


def advance_buttons(entry: Entry, sight: Sight, mark: int) -> Iterator[ui.Button[Any]]:
    control, is_gm = Control("", mark, entry.stamp), sight.topics is None
    if is_gm and advance_report.rest_of(entry):
        yield control.to("rest").button("Go on with the rest", "primary")
    if advance_report.curves(entry, sight):
        yield control.to("account").button("Every roll")


def _shortcuts(here: ChannelScene, seen: Screen, last: Entry) -> Iterator[ui.Button[Any]]:
    if sequel := sequels.offered(here.position):
        yield here.control("sequel", sequel.game).button(sequel.label, "success")
    if not (told := advance_report.stopped_short(here.session, here.number) or last).struck:
        yield from advance_buttons(told, here.sight, seen.mark)
    if seen.switch:
        assumption = "best" if seen.switch.to_best_play else "tactics"
        yield here.control("assume", assumption).button(seen.switch.label)
    lists = [x for x in leaves(here.system.scene) if x[1].kind == "choices" and not x[1].hidden]
    for path, spec in lists[:2]:
        yield here.control("field", path).button(spec.label)
    yield here.control("players").button("As players see it")
