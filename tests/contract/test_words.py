"""Pages and chat messages speak the games' words: no path, key or terminal syntax."""

import ast
import re
from pathlib import Path

import pytest
from contract.playing import every_system, lines_for, recordings, spaced
from helpers import Game, jargon_in

import vade
from vade import systems
from vade.app.reports import rules_report
from vade.core.errors import VadeError
from vade.core.moves import TABLE_MOVES, Set
from vade.core.phrases import BY_LABEL, Phrase
from vade.core.rulebook import TABLE_RULES
from vade.core.rulesets import Ruleset
from vade.core.scene import Character
from vade.core.schema.fields import specs
from vade.core.views.visibility import Sight

SOURCE = Path(vade.__file__).parent
# These read what someone has typed or put in a file, and answer in the same terms.
READERS_OF_SYNTAX = {
    "app/reports/bestiary_report.py",
    "core/schema/changes.py",
    "core/schema/paths.py",
    "data_folder.py",
    "house_rules/checks.py",
    "inputs/bestiary.py",
    "inputs/typed_lines.py",
    "inputs/scene_files.py",
    "solver/sweeps.py",
}
NO_MESSAGES = {"campaign/storage/store.py", "campaign/storage/transactions.py"}  # SQL


def sentences_in(path):
    """Every text that could be a message, but for docstrings and what only a terminal gets."""
    tree, left_out = ast.parse(path.read_text(encoding="utf-8")), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr):
            left_out.add(node.value)
        elif isinstance(node, ast.JoinedStr):
            left_out.update(node.values)
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "typed_or":
            left_out.add(node.args[0])
    for node in set(ast.walk(tree)) - left_out:
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        text = "".join(str(part.value) if isinstance(part, ast.Constant) else "…" for part in parts)
        if text.count(" ") > 2 and "\\" not in text and "<" not in text:
            yield re.sub(r"\{\w+\}", "…", text)  # a gap for a house number


def test_no_message_below_the_faces_is_written_in_terminal_syntax():
    files = {path.relative_to(SOURCE).as_posix(): path for path in SOURCE.rglob("*.py")}
    walked = [
        (name, text)
        for name, path in files.items()
        if not name.startswith("faces/") and name not in READERS_OF_SYNTAX | NO_MESSAGES
        for text in sentences_in(path)
    ]
    assert len(walked) > 500
    assert [(name, text) for name, text in walked if jargon_in(text)] == []


def texts_of(model):
    for spec in specs(model).values():
        if not spec.hidden:
            yield from (spec.label, spec.help, *map(str, spec.meanings.values()))
            yield from texts_of(spec.model)


@every_system
def test_labels_hints_and_rules_are_in_words(name):
    system = systems.find(name)
    texts = [
        *rules_report.texts(system, Ruleset.checked(system.scene)).values(),
        *TABLE_RULES.values(),
    ]
    texts += texts_of(system.scene)
    for move in {*system.moves, *TABLE_MOVES} - {Set}:  # which is itself a typed line
        texts += [move.help(), *texts_of(move)]
    assert [text for text in texts if jargon_in(text)] == []


def worded(said):
    return Phrase.of(said.phrase).worded(BY_LABEL)


@every_system
def test_all_that_play_logs_and_refuses_is_in_words(name):
    played = [games for games, _ in recordings(name)]
    entries = [entry for games in played for entry in games[-1].campaign.log(None)]
    texts = {worded(line) for entry in entries for line in entry.seen(Sight(None))}
    for game in spaced([game for games in played for game in games], 8):
        trying = game.copy()
        for move in game.position.system.moves:
            refused = [line for line, allowed in lines_for(game.scene, move) if not allowed]
            for line in (move.verb(), *refused[:3]):
                try:
                    trying.play(line)
                    trying = game.copy()
                except VadeError as refusal:
                    texts.add(worded(refusal))
    assert sorted(text for text in texts if jargon_in(text)) == []


@pytest.mark.parametrize(
    ("game", "change", "told"),
    [
        (
            "exorcism",
            "exorcist.overall_levels=3",
            "Agnes's Overall Levels is now 3 (was 2).",
        ),
        ("exorcism", "exorcist.rapid=on", '"Rapid Exorcism" is switched on for Sister Agnes.'),
        ("exorcism", "table.foe_plays=tactic", "From now on, the foe follows its tactic."),
        ("exorcism", "house.goal=12", "House numbers: Goal is now 12 (was 10)."),
        ("possession", "state.attempts=1", "Attempts made is now 1 (was 0)."),
        ("possession", "target.threw_off=on", "Corporal Reyes has thrown off a possession."),
        ("purification", "attacker.pact=off", '"Angelic Pact" is switched off for Serafa.'),
        (
            "exorcism",
            'exorcist.modifiers+="holy water:2"',
            "Sister Agnes's Modifiers: holy water 2 added.",
        ),
        ("possession", "target.circumstances+=weak_willed", "Circumstances: weak willed added."),
        ("assuaging", "victims.1.name=Zoe", "Zoe takes the place of"),
    ],
)
def test_a_change_is_told_by_name_and_label(game, change, told):
    played = Game(game).play(f"set {change}")
    (line,) = played.campaign.last(played.number).seen(Sight(None))
    assert told in worded(line) == str(line.phrase)  # at a terminal too


def test_a_change_to_one_of_several_contests_is_told_under_a_name_with_dots():
    played = Game("exorcism").play('join "Dr. St. John" ego=12', "initiate")
    played.play("set state.allies.1.open=yes state.allies.1.tally=3")
    assert "\nDr. St. John: Ally's tally is now 3 (was 0)." in played.log()


@every_system
def test_a_hint_leaves_the_numbers_of_rules_to_the_reference(name):
    system = systems.find(name)
    hints = [x for model in (system.scene, *system.moves, *TABLE_MOVES) for x in texts_of(model)]
    assert [hint for hint in hints if re.search(r"\b[APTUX]\d+\b", hint)] == []
    assert "(T15)" in specs(Character)["alias"].cited
