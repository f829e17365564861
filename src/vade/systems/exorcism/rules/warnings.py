"""What the GM should know of a scene that the campaign has made odd (T7)."""

from collections.abc import Iterator

from vade.core.phrases import Phrase
from vade.core.text import fold
from vade.systems.exorcism.fields import Exorcism
from vade.systems.exorcism.rules import party


def possessed_by_the_foe(scene: Exorcism) -> Iterator[Phrase]:
    foe = scene.possessor
    for who in (each.who for each in party.exorcising(scene)):
        if _same(who.possessed_by, foe.name) or _same(who.name, foe.host):
            yield Phrase("{} is possessed by {}, the very foe that they face.", who, foe)


def cast_out_elsewhere(scene: Exorcism) -> Iterator[Phrase]:
    if scene.possessor.times_cast_out > scene.state.cast_out_before:
        yield Phrase("{} has been cast out in another scene since this one began.", scene.possessor)


def _same(name: str | None, other: str | None) -> bool:
    return bool(name and other and fold(name) == fold(other))
