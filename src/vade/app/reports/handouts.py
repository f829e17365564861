"""What is printed and handed round: a game's rules on one page, and a character's card."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from vade.app.session import Session
from vade.campaign.people import seating, sheets
from vade.campaign.position import Position
from vade.campaign.reader import CampaignReader
from vade.core.rulesets import Ruleset
from vade.core.scene import Character, Scene
from vade.core.schema.fields import Model, Spec, specs
from vade.core.system import System
from vade.core.text import as_label, fold, listed
from vade.core.time.calendar import Calendar
from vade.core.views.shapes import Fact, Grid
from vade.core.views.visibility import GM, SPECTATOR, Seat

MOST_CARDS = 40  # of one scene; any character's own page has theirs
MOST_LISTED, LONGEST_TEXT = 12, 400  # so that a card stays one page


def rules_card(system: System[Scene], ruleset: Ruleset) -> list[Grid]:
    """A house rule with no card of its own has its rules as they are, or else its moves."""
    moves = [(as_label(move.verb()), move.help()) for move in system.moves]
    plain = [Grid("Rules", (), list(system.rules.items())), Grid("Moves", (), moves)]

    def worded(cells: Sequence[str]) -> list[str]:
        return [ruleset.worded(cell) for cell in cells]

    return [
        Grid(ruleset.worded(grid.title), worded(grid.columns), [worded(row) for row in grid.rows])
        for grid in system.rules_card(ruleset) or plain
        if grid.rows
    ]


@dataclass(frozen=True)
class CharacterCard:
    """Who someone is from scene to scene. It has no situation, notes or alias, and names no other.

    `figures` are numbers, and `details` are words. A `secret` one is not for the players.
    """

    name: str
    figures: Sequence[Fact]
    details: Sequence[Fact]
    secret: bool = False


def character_card(
    system: System[Scene],
    who: Character,
    ruleset: Ruleset,
    calendar: Calendar,
    worded: Callable[[str], object] = str,
) -> CharacterCard:
    """Its texts may be the GM's own, so they are `worded` as its reader may know them."""
    shown = [
        (ruleset.applied_to(spec), getattr(who, key)) for key, spec in specs(type(who)).items()
    ]
    shown = [(spec, value) for spec, value in shown if _belongs(spec, value)]
    figures = [Fact(spec.label, f"{value:g}") for spec, value in shown if _is_number(value)]
    worked_out = list(system.worked_out(who, ruleset, calendar))
    told = (fact for spec, value in shown if not _is_number(value) for fact in _told(spec, value))
    labels = {fact.label for fact in worked_out}  # a game's own wording of a field comes first
    details = [*worked_out, *(fact for fact in told if fact.label not in labels)]
    details = [replace(fact, value=_cut(str(worded(fact.value)))) for fact in details]
    return CharacterCard(who.title, figures, details)


def cards_in(position: Position, seat: Seat) -> dict[int, CharacterCard]:
    """By place in the cast. Even the GM's are as players know them, since they are handed over."""
    sight, cards = position.players_see, {}
    for place, who in enumerate(position.scene.cast()):
        is_open = sight.sees(who.part)
        if not (is_open or seat.gm):
            continue
        reader = SPECTATOR if is_open else GM
        scene = position.seen_by(reader)
        known = list(scene.cast())[place]
        worded = position.sight(reader).aliases.in_prose
        card = character_card(position.system, known, Ruleset.of(scene), scene.calendar, worded)
        cards[place + 1] = replace(card, secret=not is_open)
        if len(cards) == MOST_CARDS:
            break
    return cards


def card_of(session: Session, member: sheets.Member) -> CharacterCard:
    """From their record, with true names. It is secret unless players may know all of it."""
    campaign = session.as_gm()
    card = character_card(member.system, member.character, member.ruleset, campaign.calendar())
    said = [card.name, *(str(fact.value) for fact in card.details)]
    true_names = [fold(person.name) for person in campaign.people() if person.alias]
    unmasks = any(name in fold(text) for name in true_names for text in said)
    return replace(card, secret=unmasks or not _is_open(campaign, member))


def _is_open(campaign: CampaignReader, member: sheets.Member) -> bool:
    """As in their latest scene or, without one, as they would be in their first (T9)."""
    system, who = member.system, member.character
    if member.scene in campaign.scenes():
        position = campaign.position(member.scene)
        if there := [each for each in position.scene.cast() if each.name == who.name]:
            return position.players_see.sees(there[0].part)
    has_player = seating.has_player(campaign.documents(), who.name)
    return who.side not in system.gm_sides if has_player is None else has_player


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _belongs(spec: Spec, value: object) -> bool:
    """The sheet and the main lasting figures. Of what a form folds away, only what they have."""
    if spec.key == "name" or spec.shared or spec.hidden or spec.names or not spec.stored:
        return False
    if (spec.situation and not spec.on_sheet) or (spec.lasting and spec.rare) or value is None:
        return False
    if _is_number(value):
        return bool(value) or not spec.rare
    return bool(value != spec.default)


def _told(spec: Spec, value: object) -> Iterator[Fact]:
    if isinstance(value, bool):
        yield Fact(spec.label, (spec.help or "Yes") if value else "No")
    elif isinstance(value, Model):
        parts = ((each.label, getattr(value, each.key)) for each in specs(type(value)).values())
        yield Fact(spec.label, "; ".join(f"{label}: {held}" for label, held in parts if held))
    elif isinstance(value, dict):
        yield Fact(spec.label, _listed([f"{name} {rating}" for name, rating in value.items()]))
    elif isinstance(value, tuple) and spec.on_sheet:
        personal = [each for each in value if each in spec.on_sheet]
        yield from (Fact(as_label(each), str(spec.meanings.get(each, ""))) for each in personal)
    elif isinstance(value, tuple) and spec.kind != "sections":
        yield Fact(spec.label, _listed([*map(as_label if spec.kind == "choices" else str, value)]))
    elif isinstance(value, str):
        yield Fact(spec.label, as_label(value) if spec.kind == "choice" else value)


def _listed(items: Sequence[str]) -> str:
    return listed(items, most=MOST_LISTED)


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…"
