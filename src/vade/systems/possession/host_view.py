"""The hosts side by side on a page, and their circumstances as switches."""

from collections.abc import Iterator, Sequence

from vade.core.modifiers import modifier_facts, new_modifier
from vade.core.schema.changes import Change
from vade.core.text import percent, sentence
from vade.core.views.actions import Action, Actions, changing, edit, path_of
from vade.core.views.pieces import Bank, OnPage, Switch, Switchboard, Worth
from vade.core.views.shapes import Card, Fact
from vade.core.views.visibility import GM_ONLY, Shown, first_of, public, secret
from vade.systems.possession.fields import ENTITY, Person, Possession
from vade.systems.possession.moves import Attempt, Fail
from vade.systems.possession.rules import attempt, modifier
from vade.systems.possession.rules.circumstances import CIRCUMSTANCES, label
from vade.systems.possession.rules.setup import CONTRADICTIONS

SURROUNDINGS = "surroundings"
FIELDS_BY_RULE = {
    "P3": ("save",),
    "P7": ("hours_awake", "exhaustion"),
    "P8": ("hp", "max_hp", "illness"),
    "P9": ("rituals", "failed_spells"),
}


def cards(scene: Possession) -> Iterator[Shown[OnPage]]:
    """Players get no sum that tells of the entity's alignment, and no chance (T9)."""
    for who in scene.people:
        terms = _terms(who, modifier.lines(scene, who))
        own = _terms(who, modifier.lines_without_alignment(scene, who))
        in_all, chance = _figures(scene, who)
        beside_switches = terms if scene.state.outcome else _in_brief(scene, who)
        yield first_of(
            secret(_card(scene, who, [in_all, chance, *beside_switches]), GM_ONLY),
            secret(_card(scene, who, [in_all, chance, *terms]), who.part, ENTITY),
            secret(_card(scene, who, [in_all, *terms]), who.part, *modifier.gives_away(scene, who)),
            secret(_card(scene, who, [*own, Fact("Alignment", "?")]), who.part),
            public(_card(scene, who, [])),
        )


def _figures(scene: Possession, who: Person) -> tuple[Fact, Fact]:
    return (
        Fact("Modifier", f"{modifier.in_all(scene, who):+}", large=True),
        Fact("Taken per attempt", percent(attempt.chance(scene, who)), large=True),
    )


def _terms(who: Person, lines: Sequence[modifier.ModifierLine]) -> list[Fact]:
    """A circumstance has its switch. Every other term opens the fields that it comes from."""
    facts = []
    for rule, term in lines:
        edits = [edit(who, *FIELDS_BY_RULE[rule])] if rule in FIELDS_BY_RULE else []
        if rule != "T11":
            facts.append(Fact(sentence(term.label), f"{term.value:+}", edits))
    return facts + modifier_facts(who, who.modifiers)


def _in_brief(scene: Possession, who: Person) -> list[Fact]:
    """With the circumstances in one line, so that a switch does not move as it is tapped."""
    lines = modifier.lines(scene, who)
    ticked = sum(line.term.value for line in lines if line.rule == "P5")
    others = _terms(who, [line for line in lines if line.rule != "P5"])
    return [Fact("Circumstances", f"{ticked:+}"), *others]


def _card(scene: Possession, who: Person, facts: Sequence[Fact]) -> OnPage:
    at = {"at": who.name or who.side}
    tries: Actions = [Action("Attempt", Attempt, at)] if scene.others else []
    figures = [key for keys in FIELDS_BY_RULE.values() for key in keys]
    card = Card(
        who.title,
        "In its reach" if who.in_list else "Target",
        facts,
        actions=[*tries, new_modifier(who)],
        menu=[edit(who, "alignment", *figures), Action("Fails a save", Fail, at)],
        tone="good",
        part=who.part,
    )
    return OnPage(card)


def entity_card(scene: Possession) -> Card:
    entity = scene.entity
    facts = [
        Fact("Alignment", sentence(entity.alignment or "not given"), [edit(entity, "alignment")]),
        Fact("Might", f"{entity.might:+}", [edit(entity, "might")]),
        Fact("Bonus", f"{entity.bonus:+}", [edit(entity, "bonus")]),
        *modifier_facts(entity, entity.modifiers),
    ]
    return Card(entity.title, "Entity", facts, actions=[new_modifier(entity)], tone="bad")


def switchboard(scene: Possession) -> Switchboard:
    worths = scene.house.worths().items()
    rows = [Worth(sentence(label(key)), worth, CIRCUMSTANCES[key][1]) for key, worth in worths]
    banks = [_bank(scene, who) for who in scene.people]
    everyone = Bank("All", (), [_for_everyone(scene, key) for key in CIRCUMSTANCES])
    return Switchboard("Circumstances", rows, banks, everyone if scene.others else None)


def _bank(scene: Possession, who: Person) -> Bank:
    switches = [_switch(scene, who, key) for key in CIRCUMSTANCES]
    return Bank(who.title, _figures(scene, who), switches)


def _switch(scene: Possession, who: Person, key: str) -> Switch:
    """Where the alignments, a recent horror or a party's surroundings decide it, it is fixed."""
    is_on = key in modifier.counting(scene, who)
    if scene.others and key in scene.surroundings:
        return Switch(is_on)
    if off := _without(scene, [who], [key]):
        return Switch(is_on, [changing(label(key), *off)])
    if is_on or (key in modifier.ALIGNMENT_ROWS and modifier.alignments_decide(scene, who)):
        return Switch(is_on)
    if scene.others and set(_contrary_to(key)) & set(scene.surroundings):
        return Switch(is_on)
    on = Change.add(f"{path_of(who)}.circumstances", [key])
    return Switch(is_on, [changing(label(key), *_without(scene, [who], _contrary_to(key)), on)])


def _for_everyone(scene: Possession, key: str) -> Switch:
    if key in scene.surroundings:
        return Switch(True, [changing(label(key), Change.remove(SURROUNDINGS, [key]))])
    if key in modifier.ALIGNMENT_ROWS and any(
        modifier.alignments_decide(scene, who) for who in scene.people
    ):
        return Switch(False)
    off = _without(scene, scene.people, _contrary_to(key))
    return Switch(False, [changing(label(key), *off, Change.add(SURROUNDINGS, [key]))])


def _contrary_to(key: str) -> list[str]:
    """What must go off as this goes on (P10)."""
    return [other for pair in CONTRADICTIONS if key in pair for other in pair if other != key]


def _without(scene: Possession, people: Sequence[Person], keys: Sequence[str]) -> list[Change]:
    """The changes after which none of these is ticked for these people."""
    lists = {f"{path_of(who)}.circumstances": who.circumstances for who in people}
    lists[SURROUNDINGS] = scene.surroundings
    found = {path: [key for key in keys if key in ticked] for path, ticked in lists.items()}
    return [Change.remove(path, ticked) for path, ticked in found.items() if ticked]
