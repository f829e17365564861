"""A fight between two players with no GM, which leaves the GM's people and secrets alone."""

from vade.app.playing import play
from vade.app.playing.play import Played
from vade.app.session import Session
from vade.campaign import rulesets
from vade.campaign.people.persons import People, numbered
from vade.campaign.scenes import scenes
from vade.campaign.storage.world import World
from vade.core.errors import IllegalMove
from vade.core.scene import Scene
from vade.core.schema.changes import Change
from vade.core.text import fold
from vade.core.views.visibility import GM
from vade.inputs.drafts import Draft


def proposed(session: Session, draft: Draft) -> Scene:
    """By the campaign's house numbers, and with nothing from its people (T17)."""
    with session.campaign.reading() as world:
        return _alone(world, draft)


def _alone(world: World, draft: Draft) -> Scene:
    return Draft(draft.system, rulesets.with_kept(world, draft.system, draft.values)).scene()


def start(session: Session, draft: Draft) -> Played:
    """With fresh names, it can neither harm a GM's character nor show their figures."""
    campaign = session.campaign
    with campaign.writing() as world:
        return Played.of(campaign.start(_with_aliases(world, draft), fresh_names=True))


def _with_aliases(world: World, draft: Draft) -> Draft:
    """A duellist is Korvus 2 to players only if they know of a Korvus already (T15)."""
    people, aliases = People.of(world), []

    def is_known(name: str) -> bool:
        alike = (each for each in people if fold(each.alias or each.name) == fold(name))
        return any(scenes.latest_open_scene(world, each.id) for each in alike)

    for who in _alone(world, draft).cast():
        if who.name and not who.goes_by:
            expected = numbered(who.name, is_known)
            if expected != people.fresh_name(who.name):
                aliases.append(Change.set(f"{who.side}.alias", expected))
    return draft.changed(aliases)


def is_closed(session: Session, number: int) -> bool:
    """It is once a later scene in view has one of its people, whom it could kill or give away."""
    with session.campaign.reading() as world:
        cast = scenes.cast_ids(world, number)
        return any(scenes.latest_open_scene(world, id) != number for id in cast)


def take_back(session: Session, number: int, kind: str, follows: int) -> Played:
    """Undo or redo, as both players have agreed to."""
    act = play.undo if kind == "undo" else play.redo
    try:
        return act(session.as_seat(GM), number, follows=follows)
    except IllegalMove:  # what blocks it is in another scene, which may be hidden
        raise IllegalMove(f"Too much has happened since to {kind} that.") from None
