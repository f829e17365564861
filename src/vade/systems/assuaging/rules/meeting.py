"""Victims who come into the scene, and who leave it."""

from collections.abc import Container, Sequence

from vade.core.errors import IllegalMove, Missing, TooLarge
from vade.core.phrases import Mention, Phrase, listing, typed_or
from vade.core.schema.coerce import build
from vade.core.schema.fields import specs
from vade.core.table import Table
from vade.core.text import fold
from vade.systems.assuaging.fields import LARGEST_HERD, VICTIMS, Assuaging, Feeding, Victim
from vade.systems.assuaging.moves import Leave, Meet
from vade.systems.assuaging.rules import herd
from vade.systems.assuaging.rules.setup import completed_victim


def meet(scene: Assuaging, move: Meet, table: Table) -> Assuaging:
    """Bring in each victim named or, with a count, a numbered crowd for each name."""
    if not move.victims:
        whom = typed_or("Say whom she meets, as name=NAME.", "Say whom she meets.")
        raise Missing(Phrase.of(whom), field="victims")
    if len(scene.victims) + move.count * len(move.victims) > LARGEST_HERD:
        raise TooLarge(f"A scene holds at most {LARGEST_HERD:,} victims.", field="count")
    here = {fold(who.name or ""): who.side for who in scene.cast()}
    met = []
    for written in _whole_names(move.victims, table):
        names = [written] if move.count == 1 else _crowd(written, move.count, here, table)
        for name in names:
            if side := here.get(fold(name)):
                namesake = Mention(side, name, named=True)
                raise IllegalMove(Phrase("{} is here already.", namesake), field="victims")
            here[fold(name)] = VICTIMS
            met.append(completed_victim(_arrival(name, move, table), scene, scene.calendar))
    table.tell("A1", Phrase("{} meets {}.", scene.selenim, listing(met)))
    return scene.but(victims=(*scene.victims, *met))


def _whole_names(written: Sequence[str], table: Table) -> Sequence[str]:
    """A name with a comma in it arrives in parts, which are joined if the campaign knows it."""
    whole = ", ".join(written)
    return [whole] if table.recall(Victim, whole) else written


def _crowd(stem: str, count: int, here: Container[str], table: Table) -> list[str]:
    """Names such as Fan 1 and Fan 2, passing over any that the scene or the campaign has."""
    names: list[str] = []
    number = 1
    while len(names) < count:
        name = f"{stem} {number}"
        if fold(name) not in here and not table.recall(Victim, name):
            names.append(name)
        number += 1
    return names


def _arrival(name: str, move: Meet, table: Table) -> Victim:
    """A new victim as the move gives them. One who is known keeps their lasting figures (T7)."""
    given = move.model_dump(exclude_none=True, exclude={"victims", "count"})
    known = table.recall(Victim, name)
    if known is None:
        return build(Victim, {"name": name, **given})
    if known.dead:
        raise IllegalMove(Phrase("{} is dead (T7).", known), field="victims")
    record, changes = known.model_dump(), {}
    for key, value in sorted(given.items()):
        spec = specs(Victim)[key]
        if not spec.lasting:
            changes[key] = value
        elif value != record[key]:
            news = Phrase("{} keeps the campaign's {} {}.", known, record[key], spec.label)
            table.tell("T7", news, about=(known.part,), kind="notice")
    return known.but(**changes)


def leave(scene: Assuaging, move: Leave, table: Table) -> Assuaging:
    """Take victims out of the scene, and out of its usual feeding."""
    if not move.victims:
        raise herd.ask_whom(scene)
    leaving = herd.named(scene, move.victims)
    table.tell("A1", Phrase("{} leaves {}.", scene.selenim, listing(leaving)))
    gone = {victim.name for victim in leaving}
    staying = tuple(victim for victim in scene.victims if victim.name not in gone)
    return scene.but(victims=staying, feeding=_without(gone, scene.feeding))


def _without(gone: Container[str], feeding: Feeding) -> Feeding:
    """A feeding that is left with nobody named means everyone again."""
    if feeding.victims is None:
        return feeding
    names = tuple(name for name in feeding.victims if name not in gone)
    return feeding.but(victims=names if names else None)
