"""How a fight ends, and what the law makes of a culling (U6, U7)."""

from vade.core.phrases import Phrase
from vade.core.table import Table
from vade.systems.purification.fields import POSSESSED, Fighter, Outcome, Purification
from vade.systems.purification.moves import Flee, Judge

CULLINGS: tuple[Outcome, ...] = ("attacker_culled", "possessed_culled")
ILLEGAL = "the killing was illegal, though not a crime that one is culled for"
MURDER = "all involved are punished as for murder: arrest, by lethal force if need be, and jail"


def purify(scene: Purification, table: Table) -> Purification:
    """The attacker's blow frees the possessed (U6)."""
    scene = scene.with_fighter(scene.possessed.but(purified=True))
    return _ended(
        scene,
        "purified",
        Phrase("{} is purified, and free of the Horrorterror.", scene.possessed),
        table,
    )


def submit(scene: Purification, table: Table) -> Purification:
    """The possessed yields and is purified, with no roll (U6)."""
    scene = scene.with_fighter(scene.possessed.but(purified=True))
    news = Phrase("{} submits, and is purified.", scene.possessed)
    return _ended(scene, "submitted", news, table)


def flee(scene: Purification, move: Flee, table: Table) -> Purification:
    """Either side runs, or both, with no roll. A player flees for their own side (U6)."""
    who = table.mover if move.who is None else move.who
    if who == "both":
        news = Phrase("{} and {} flee.", scene.attacker, scene.possessed)
    elif who == POSSESSED:
        news = Phrase("{} flees.", scene.possessed)
    else:
        news = Phrase("{} flees.", scene.attacker)
    return _ended(scene, "fled", news, table)


def cull(scene: Purification, loser: Fighter, outcome: Outcome, table: Table) -> Purification:
    """The loser dies, and the GM is asked the law's two questions (U6, U7)."""
    scene = scene.with_fighter(loser.but(dead=True))
    scene = _ended(scene, outcome, Phrase("{} is culled, and dies.", loser), table)
    lawful = Phrase("If {} bore a ritual or a pact, and used it justly, {}.", loser, ILLEGAL)
    table.tell("U7", Phrase("The law has two questions for the GM. {}", lawful))
    table.tell("U7", f"If the killing was for the sake of such a ritual or pact, {MURDER}.")
    return scene


def judge(scene: Purification, move: Judge, table: Table) -> Purification:
    """Tell what follows from the GM's answers to the two questions (U7)."""
    if move.lawful_bearer:
        table.tell("U7", f"{ILLEGAL}.")
    if move.for_its_sake:
        table.tell("U7", f"{MURDER}.")
    if not move.lawful_bearer and not move.for_its_sake:
        table.tell("U7", "The killing broke neither law.")
    return scene.but(state=scene.state.but(judged=True))


def _ended(scene: Purification, outcome: Outcome, news: Phrase, table: Table) -> Purification:
    table.tell("U6", news, kind="ending")
    return scene.but(state=scene.state.but(outcome=outcome))
