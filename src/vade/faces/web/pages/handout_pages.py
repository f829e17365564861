"""Pages to print: a game's rules card, and its characters' cards."""

from functools import partial

from starlette.responses import Response

from vade import systems
from vade.app import house_numbers, people
from vade.app.reports import handouts
from vade.app.screens import scene_page
from vade.core.errors import BadInput
from vade.core.rulesets import Ruleset
from vade.core.scene import Scene
from vade.core.system import System
from vade.core.views.visibility import SPECTATOR
from vade.faces.web.pages import person_pages
from vade.faces.web.request import PageRequest


def _page(
    request: PageRequest, system: System[Scene], ruleset: Ruleset, **context: object
) -> Response:
    rules = handouts.rules_card(system, ruleset)
    usual = {
        "rules": rules,
        "is_usual": not ruleset.unusual,
        "card": None,
        "portrait": "",
        "others": [],
    }
    return request.page("handout.html", None, system=system, **usual | context)


def rules(request: PageRequest) -> Response:
    system = systems.find(request.params["game"])
    return _page(request, system, house_numbers.of_campaign(request.session, system), back="./")


def of_scene(request: PageRequest) -> Response:
    """Its game's rules or, with `of`, the card of whoever is at that place in the cast."""
    position, seat, place = request.position(), request.link.seat, request.whole("of")
    at, cards = f"scene/{scene_page.address(position, seat)}", handouts.cards_in(position, seat)
    others = [(f"{at}/handouts", "The rules")]
    others += [(f"{at}/handouts?of={each}", card.name) for each, card in cards.items()]
    page = partial(
        _page, request, position.system, Ruleset.of(position.scene), back=at, others=others
    )
    if place is None:
        return page()
    if not (card := cards.get(place)):
        raise BadInput("There is no such card.")
    reader = SPECTATOR if seat.gm and not card.secret else seat
    shown = scene_page.portraits(request.session.as_seat(reader), position)
    portrait = f"{at}/portrait?of={place}" if place in shown else ""
    return page(card=card, portrait=portrait)


def of_sheet(request: PageRequest) -> Response:
    """From their record, so that it can be printed before they are in any scene."""
    session, game = request.session, request.params["game"]
    known = people.find(session, request.query("_name"))
    if not (member := known.sheet(game, request.params["side"])):
        raise BadInput("There is no such card.")
    return _page(
        request,
        member.system,
        member.ruleset,
        back=person_pages.address(known),
        others=[(f"rules/{game}/card", "The rules")],
        card=handouts.card_of(session, member),
        portrait=people.portrait(session, known.name) and person_pages.address(known, "/portrait"),
    )
