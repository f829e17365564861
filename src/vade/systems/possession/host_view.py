"""The hosts and the entity on a page, each with their sums."""

from collections.abc import Iterator, Sequence
from functools import partial

from vade.core.modifiers import modifier_facts, new_modifier
from vade.core.schema.changes import Change
from vade.core.text import percent, sentence
from vade.core.views.actions import Action, Actions, changing, edit, path_of
from vade.core.views.pieces import OnPage, Row
from vade.core.views.shapes import Card, Fact
from vade.core.views.visibility import GM_ONLY, Sees, Shown, tailored
from vade.systems.possession.fields import ENTITY, Candidate, Possession
from vade.systems.possession.moves import Attempt, Fail, OneMoreRound, ThrowOff
from vade.systems.possession.rules import attempt, hosts, modifier, party

RISK = "Risk each round"
FIELDS_BY_RULE = {
    "P3": ("save",),
    "P7": ("hours_awake", "exhaustion"),
    "P8": ("hp", "max_hp", "illness"),
    "P9": ("rituals", "failed_spells"),
}


def people(scene: Possession) -> Iterator[Shown[OnPage]]:
    """The most open first, for those who may know everyone's modifier (T9)."""
    ranked, everyone = party.ranked(scene), [who.part for who in scene.people]
    saves = [modifier.in_all(scene, who) for who in ranked]
    has_easiest = len(saves) > 1 and saves[0] < saves[1] and not scene.state.outcome

    def in_place(at: int, sees: Sees) -> OnPage:
        is_ranked = sees(ENTITY, *everyone)
        who = (ranked if is_ranked else scene.people)[at]
        leads = is_ranked and at == 0 and has_easiest
        return OnPage(_host(scene, who, ["Easiest to possess"] * leads, sees))

    return (tailored(partial(in_place, at)) for at in range(len(ranked)))


def _host(scene: Possession, who: Candidate, marks: list[str], sees: Sees) -> Row | Card:
    """One of a party has a row, and a lone target a card."""
    in_all, terms = _sums(scene, who, sees)
    at, actions = {"at": who.name or who.side}, list(_offers(scene, who))
    if who == scene.taken and who.possessed_by:
        marks = [*marks, f"Possessed by {who.possessed_by}"]
    keys = [key for keys in FIELDS_BY_RULE.values() for key in keys]
    menu: Actions = [edit(who, "alignment", *keys), Action("Fails a save", Fail, at)]
    if not scene.others:
        buttons: Actions = [*actions, new_modifier(who)]
        return Card(who.title, "Target", [*in_all, *terms], marks, buttons, menu, "good", who.part)
    return Row(
        who.title,
        role="In its reach" if who.in_list else "Target",
        tone="good",
        part=who.part,
        marks=marks,
        facts=in_all,
        more=terms,
        actions=[*actions, Action("Attempt", Attempt, at)],
        menu=[*menu, new_modifier(who)],
    )


def _offers(scene: Possession, who: Candidate) -> Iterator[Action]:
    if who.possessed_by:
        yield Action("Throw off", ThrowOff, {"at": who.name or who.side})
    if hosts.may_have_fought_off(who) and not scene.state.outcome:
        tick = Change.add(f"{path_of(who)}.circumstances", ["fought_off_before"])
        yield changing("Tick Fought off before", tick)


def _sums(scene: Possession, who: Candidate, sees: Sees) -> tuple[list[Fact], list[Fact]]:
    """What it comes to, and its terms. Players get none that tells of the entity (T9)."""
    if not sees(who.part):
        return [], []
    if not sees(*modifier.gives_away(scene, who)):
        lines = modifier.lines_without_alignment(scene, who)
        known = sum(line.term.value for line in lines)
        return [Fact("Modifier before alignment", f"{known:+}", large=True)], _terms(who, lines)
    in_all, risk = figures(scene, who)
    lines = modifier.lines(scene, who)
    has_switches = sees(GM_ONLY) and not (scene.others or scene.state.outcome)
    terms = _in_brief(who, lines) if has_switches else _terms(who, lines)
    return [in_all, risk] if sees(ENTITY) else [in_all], terms


def figures(scene: Possession, who: Candidate) -> tuple[Fact, Fact]:
    return (
        Fact("Modifier", f"{modifier.in_all(scene, who):+}", large=True),
        Fact(RISK, percent(attempt.chance(scene, who)), large=True),
    )


def _terms(who: Candidate, lines: Sequence[modifier.ModifierLine]) -> list[Fact]:
    """A circumstance has its switch. Every other term opens the fields that it comes from."""
    facts = []
    for rule, term in lines:
        edits = [edit(who, *FIELDS_BY_RULE[rule])] if rule in FIELDS_BY_RULE else []
        if rule != "T11":
            facts.append(Fact(sentence(term.label), f"{term.value:+}", edits))
    return facts + modifier_facts(who, who.modifiers)


def _in_brief(who: Candidate, lines: Sequence[modifier.ModifierLine]) -> list[Fact]:
    """With the circumstances in one line, so that a switch does not move as it is tapped."""
    ticked = sum(line.term.value for line in lines if line.rule == "P5")
    others = _terms(who, [line for line in lines if line.rule != "P5"])
    return [Fact("Circumstances", f"{ticked:+}"), *others]


def entity_row(scene: Possession) -> Row:
    entity = scene.entity
    facts = [
        Fact("Alignment", sentence(entity.alignment or "not given"), [edit(entity, "alignment")]),
        Fact("Might", f"{entity.might:+}", [edit(entity, "might")]),
        Fact("Bonus", f"{entity.bonus:+}", [edit(entity, "bonus")]),
        *modifier_facts(entity, entity.modifiers),
    ]
    return Row(
        entity.title,
        role="Entity",
        tone="bad",
        part=ENTITY,
        more=facts,
        actions=[Action("One more round", OneMoreRound)] if scene.has_run_out else (),
        menu=[new_modifier(entity)],
    )
