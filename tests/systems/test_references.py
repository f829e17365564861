"""Lines and refusals refer to characters, so that each audience can word them in its own way."""

import re
from random import Random

import pytest
from helpers import Game
from systems.tables import assuaging, possession, purification, victim

from vade import systems
from vade.core.errors import VadeError
from vade.core.phrases import Wording

NAMES = re.compile(r"\b(?:Ann|Bo|Cy|Di|Fan|Imp|Ghoul|Kor|Sel|Lil)\b")
SPELLS = ["rapacious_assuaging", "create_living_dead", "share_pool"]


def any_possession(random):
    target = {"possessed_by": random.choice([None, "Ghoul"]), "threw_off": random.random() < 0.5}
    others = [{"name": "Bo", "possessed_by": random.choice([None, "Imp"])}]
    return [possession(target | {"save": 5}, attempts=random.randint(1, 4), others=others)]


def any_possession_move(random):
    return random.choice(
        [
            "attempt",
            "attempt",
            "withdraw",
            "one_more_round",
            "set surroundings+=circle",
            "throw_off",
            "set attempts=1",
            "fail spell",
            "fail horror at=Bo",
            "free",
        ]
    )


def any_purification(random):
    possessed = {"injury_table": ["Eye", "Fang"], "purified": random.random() < 0.5}
    return [purification((), possessed)]


def any_purification_move(random):
    side = random.choice(["attacker", "possessed"])
    others = [
        f"describe who={side} Lip",
        f"flee {random.choice([side, 'both'])}",
        "submit",
        "judge lawful_bearer=true for_its_sake=true",
        "exchange 20 1 20",
    ]
    return random.choice(["exchange"] * 10 + others)


def any_assuaging(random):
    her = {"persuasion": 50, "casual_magic": 50, "spells": SPELLS, "traits": {"fear": 5}}
    her |= {"pool": random.choice([1, 10, 20]), "khaiba": random.choice([0, 90])}
    herd = [
        victim(chawe=5, dreaming=True, black_moon=random.choice([0, 9])),
        victim("Bo", chawe=9, solar_ka=4, willing=True, intensity="random"),
        victim("Cy", chawe=9, kind=random.choice(["nephilim", "selenim", "ghost"])),
    ]
    other = assuaging(victim("Di"), her={"name": "Lil"})
    rulings = {"drain": random.choice(["solar_ka", "chawe"])}
    earlier = [assuaging(victim("Di"), her=her | {"routine": {}})] * (random.random() < 0.3)
    return [other, *earlier, assuaging(*herd, her=her, rulings=rulings)]


def any_assuaging_move(random):
    whom, points = random.choice(["Ann", "Ann", "Bo", "Cy"]), random.randint(1, 9)
    group = ",".join(random.choices(["Ann", "Bo", "Cy"], k=2))
    return random.choice(
        [
            *(f"feed {whom} {more}" for more in ("", "rapacious=true", "bonus=-100", "100")),
            *(f"advance {span}" for span in ("2h", "1d", "3w", "1y")),
            f"feed {group}",
            f"persuade {whom} emotion=joy",
            f"persuade {whom} intensity={points % 8}",
            f"dowse {whom}",
            f"dream {whom} emotion=fear",
            f"sacrifice {whom} points={points} {random.choice(['', 'worshipper=10'])}",
            f"drain {whom} points={points}",
            f"contaminate {whom} points={points}",
            f"share {random.choice(['Lil', 'Cy'])} points=1",
            f"spend {points}",
            f"meet {whom} solar_ka=3 chawe=3",
            "meet Fan solar_ka=3 chawe=3 count=2",
            f"leave {whom}",
            f"set victims.{whom}.solar_ka=0",
            *("feed", "fumble", "leave_khaiba", "hibernate", "wake", "wake"),
            "use_herd",
            f"routine spend={points}",
        ]
    )


GAMES = {
    "possession": (any_possession, any_possession_move, 5),
    "purification": (any_purification, any_purification_move, 12),
    "assuaging": (any_assuaging, any_assuaging_move, 40),
}


class Nameless(Wording):
    def character(self, mention):
        return "someone"


def start(scenes, seed):
    """The last of these scenes, in one campaign with the others."""
    game = Game(scenes[0], seed=seed)
    for scene in scenes[1:]:
        game = Game(scene, game.campaign)
    return game


def outside_references(line):
    """A stored line's text with its references cut out, and the same of its stand-in."""
    text = line.text
    for reference in reversed(line.references):
        text = f"{text[: reference.start]}…{text[reference.end :]}"
    yield text
    if line.otherwise:
        yield from outside_references(line.otherwise)


def reaches_the_rules(game, line):
    """A closed move or an unknown name is refused sooner, with the prompt or a spelling hint."""
    is_open = line.split()[0] in {move.verb() for move in game.turn.moves}
    return is_open and set(NAMES.findall(line)) <= {who.name for who in game.scene.cast()}


@pytest.mark.soak
@pytest.mark.parametrize("name", GAMES)
def test_in_random_play_no_name_is_outside_a_reference(name):
    any_scenes, any_move, length = GAMES[name]
    texts, verbs = [], set()
    for seed in range(20):
        random = Random(seed)
        game = start(any_scenes(random), seed)
        for _ in range(length):
            line = any_move(random)
            is_for_the_rules = reaches_the_rules(game, line)
            try:
                game.play(line)
            except VadeError as refusal:
                if is_for_the_rules:
                    texts.append(refusal.worded(Nameless()))
        for entry in game.campaign.log(None):
            verbs.add(entry.verb)
            texts += [text for told in entry.lines for text in outside_references(told)]
    assert {text for text in texts if NAMES.search(text)} == set()
    assert verbs >= {move.verb() for move in systems.find(name).moves}
