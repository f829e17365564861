"""The circumstances as switches: each person's own, and those for all (P5, P10, P11)."""

from collections.abc import Iterator, Sequence

from vade.core.schema.changes import Change
from vade.core.text import sentence
from vade.core.views.actions import changing, path_of
from vade.core.views.pieces import Bank, Switch, Switchboard, Worth
from vade.systems.possession import host_view
from vade.systems.possession.fields import PERSONAL, Candidate, Possession
from vade.systems.possession.rules import modifier
from vade.systems.possession.rules.circumstances import CIRCUMSTANCES, label
from vade.systems.possession.rules.setup import CONTRADICTIONS

SURROUNDINGS = "surroundings"


def switchboard(scene: Possession) -> Switchboard:
    worths = scene.house.worths().items()
    rows = [Worth(sentence(label(key)), worth, CIRCUMSTANCES[key][1]) for key, worth in worths]
    banks = [_bank(scene, who) for who in scene.people]
    everyone = Bank("All", (), [_for_all(scene, key) for key in CIRCUMSTANCES])
    return Switchboard("Circumstances", rows, banks, everyone if scene.others else None)


def _bank(scene: Possession, who: Candidate) -> Bank:
    counting = modifier.counting(scene, who)
    switches = [_own(scene, who, key, key in counting) for key in CIRCUMSTANCES]
    return Bank(who.title, host_view.figures(scene, who), switches)


def _own(scene: Possession, who: Candidate, key: str, is_on: bool) -> Switch:
    """Where the alignments or a recent horror decide it, it is fixed."""
    if key in (*who.circumstances, *scene.surroundings):
        changes = list(_taking_off(scene, [who], [key]))
    elif is_on or _alignments_decide(scene, [who], key):
        return Switch(is_on)
    else:
        changes = [*_taking_off(scene, [who], _contrary_to(key)), Change.add(_path(who), [key])]
    return Switch(is_on, [changing(label(key), *changes)])


def _for_all(scene: Possession, key: str) -> Switch:
    """What describes a person is on their record, which no switch for all may change (T6)."""
    people = scene.people
    if key in PERSONAL:
        off = [changing(label(key), Change.remove(SURROUNDINGS, [key]))]
        return Switch(True, off) if key in scene.surroundings else Switch(False)
    if key in scene.surroundings or all(key in who.circumstances for who in people):
        return Switch(True, [changing(label(key), *_taking_off(scene, people, [key]))])
    if _alignments_decide(scene, people, key):
        return Switch(False)
    changes = [*_taking_off(scene, people, _contrary_to(key)), Change.add(SURROUNDINGS, [key])]
    return Switch(False, [changing(label(key), *changes)])


def _taking_off(
    scene: Possession, people: Sequence[Candidate], keys: list[str]
) -> Iterator[Change]:
    """These people lose these circumstances. One that was for all is left to each of the rest."""
    if shared := [key for key in keys if key in scene.surroundings]:
        yield Change.remove(SURROUNDINGS, shared)
    leaving = {who.name for who in people}
    for who in scene.people:
        if who.name not in leaving and shared:
            yield Change.add(_path(who), shared)
        elif who.name in leaving and (own := [key for key in keys if key in who.circumstances]):
            yield Change.remove(_path(who), own)


def _path(who: Candidate) -> str:
    return f"{path_of(who)}.circumstances"


def _alignments_decide(scene: Possession, people: Sequence[Candidate], key: str) -> bool:
    decided = (modifier.alignments_decide(scene, who) for who in people)
    return key in modifier.ALIGNMENT_ROWS and any(decided)


def _contrary_to(key: str) -> list[str]:
    """What must go off as this goes on (P10)."""
    return [other for pair in CONTRADICTIONS if key in pair for other in pair if other != key]
