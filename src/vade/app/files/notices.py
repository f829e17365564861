"""What the GM should know of a campaign's file: copies that fail, and house rules that it lacks."""

from vade import systems
from vade.app.session import Session
from vade.campaign.storage import game_texts
from vade.campaign.storage.backup import failure_of
from vade.core.errors import BadInput
from vade.core.text import quoted


def for_a_page(session: Session) -> list[str]:
    """What a GM's page should warn of. They name files, so players must not see them."""
    failure = failure_of(session.path)
    lacking = [
        f"The house rule {game} is not installed, but this campaign has its text."
        for game in offered_rules(session)
    ]
    return [*([failure] if failure else []), *lacking]


def _kept_rules(session: Session) -> dict[str, str]:
    with session.as_gm().reading():
        return game_texts.texts(session.campaign.store)


def offered_rules(session: Session) -> dict[str, str]:
    """The text of each house rule that the campaign keeps and this computer lacks, by game."""
    return {
        game: text for game, text in _kept_rules(session).items() if game not in systems.names()
    }


def kept_rule(session: Session, game: str) -> str:
    if game not in (kept := _kept_rules(session)):
        others = f" It has: {', '.join(kept)}." if kept else ""
        raise BadInput(f"This campaign has no text of a house rule called {quoted(game)}.{others}")
    return kept[game]
