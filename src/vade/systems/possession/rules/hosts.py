"""Who is held by what, and an energy form's one body (T7, P12)."""

from vade.core.phrases import Mention, Phrase, listing
from vade.core.table import Table
from vade.core.views.visibility import GM_ONLY
from vade.systems.possession.fields import ENTITY, TARGET, Candidate, Possession


def possessor_of(who: Candidate) -> Mention:
    """The entity that holds a possessed person. It need not be the one in this scene."""
    return Mention(ENTITY, who.possessed_by or "", named=True)


def thrown_off(who: Candidate) -> Candidate:
    """The person with no possessor, and remembered as having thrown one off (T7)."""
    return who.but(possessed_by=None, threw_off=True)


def may_have_fought_off(who: Candidate) -> bool:
    """Whether to offer that circumstance, which is never inferred (P5, T7)."""
    return who.threw_off and "fought_off_before" not in who.circumstances


def held_besides(scene: Possession) -> list[str]:
    """The hosts that an energy form must leave, for the body that it seeks or has taken here."""
    entity, taken = scene.entity, scene.taken
    if entity.form != "energy":
        return []
    if not scene.state.outcome:  # a scene that starts may say it from the host's side alone
        here = [
            who.called for who in scene.people if entity.name and who.possessed_by == entity.name
        ]
        return list(dict.fromkeys([*entity.hosts, *here]))
    if taken and taken.called in entity.hosts:
        return [name for name in entity.hosts if name != taken.called]
    return []


def mentions(names: list[str]) -> Phrase:
    return listing([Mention(TARGET, name, named=True) for name in names])


def one_body_warning(scene: Possession) -> Phrase | None:
    if not (names := held_besides(scene)):
        return None
    return Phrase(
        "{} already holds {}, and in energy form has one body to give. "
        "You can free them; a fragment could hold several.",
        scene.entity,
        mentions(names),
    )


def free(scene: Possession, table: Table) -> Possession:
    """The entity leaves its earlier hosts, who have thrown nothing off.

    Players are not told, as it may have taken them in a hidden scene (T15).
    """
    names = held_besides(scene)
    table.tell("P12", Phrase("{} leaves {}.", scene.entity, mentions(names)), about=(GM_ONLY,))
    left = tuple(name for name in scene.entity.hosts if name not in names)
    return scene.but(entity=scene.entity.but(hosts=left))
