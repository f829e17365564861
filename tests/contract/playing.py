"""Seeded games of any system, in which every move lands or is refused as the playbook says."""

from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

import pytest
from contract.playbook import always, playbook
from helpers import Game, draft

from vade import systems
from vade.campaign.campaign import Campaign
from vade.core.errors import VadeError
from vade.core.features import NeverEnds
from vade.core.moves import TABLE_MOVES, Mend
from vade.core.odds_models import UNDECIDED
from vade.core.table import Table
from vade.core.views.log import Roll
from vade.inputs import typed_lines

GMS_MOVES = tuple(move for move in TABLE_MOVES if not move.talk and move is not Mend)
SHARED_LINES = {
    "set": always("set table.real_dice="),
    "note": always("note The cellar door is open."),
    "advance": always("advance by=1d", "advance by=9d"),
    "reveal": always("reveal notes hide=yes"),
    "say": always("say Who is there?"),
    "whisper": always("whisper It is cold."),
    "roll": always("roll 2d6+1", "roll d20 secret=yes"),
}
MOST_SEEDS = 30
START = "calendar.now=2027-01-04T22:00"

every_system = pytest.mark.parametrize("name", systems.names())
# Each game's first scene is played in every run, and its others when soaking.
SCENES = [
    pytest.param(name, scene, marks=[pytest.mark.soak] * bool(number))
    for name in systems.names()
    for number, scene in enumerate(playbook(name).scenes)
]
every_scene = pytest.mark.parametrize(("name", "scene"), SCENES)


def scene_draft(name, scene):
    return draft(name).changed(typed_lines.read_changes(f"{START} {playbook(name).scenes[scene]}"))


class Playing(Game):
    """A game that can be copied, so that two can go on from one position."""

    position = None  # read once a move, since reading it is most of what a move costs

    def __init__(self, campaign, number):
        self.campaign, self.number = campaign, number
        self.position = campaign.position(number)

    @classmethod
    def start(cls, draft, seed=0):
        campaign = Campaign(seed=seed)
        return cls(campaign, campaign.start(draft).scene)

    def copy(self, seed=0):
        campaign = Campaign(seed=seed)
        campaign.store.close()
        campaign.store = self.campaign.store.copy()
        return Playing(campaign, self.number)

    def play(self, *script, **options):
        for line in script:
            try:
                super().play(line, **options)
            finally:
                self.position = self.campaign.position(self.number)
        return self

    @property
    def last(self):
        return self.campaign.last(self.number)


def move_of(scene, line):
    move, args, _ = typed_lines.parse(systems.find(scene.system), line)
    return typed_lines.make_move(move, args)


def lines_for(scene, move):
    """Ways to make a move, each with whether the rules allow it once it is offered."""
    verb = move.verb()
    ways = {**SHARED_LINES, **playbook(scene.system).lines}.get(verb, always(verb))
    return list(ways(scene))


def _weight(scene, turn, move):
    if move.verb() in playbook(scene.system).seldom:
        return 1
    if move is turn.obvious:
        return 40
    return 10 if turn.moves.get(move) else 4


def wander(game, seed, moves):
    """Make open moves at random, and yield the line of each that lands.

    A move must be refused, and change nothing, exactly when the playbook says so.
    """
    random = Random(seed)
    for _ in range(moves):
        scene, turn = game.scene, game.turn
        if not turn.moves:
            return
        offered = [move for move in (*turn.moves, *GMS_MOVES) if lines_for(scene, move)]
        (move,) = random.choices(offered, [_weight(scene, turn, move) for move in offered])
        line, allowed = random.choice(lines_for(scene, move))
        if allowed:
            game.play(line)
            yield line
        else:
            with pytest.raises(VadeError):
                game.play(line)
            assert game.scene == scene


class Recording(NamedTuple):
    """`lines[n]` was played in `games[n]`. The last game is the position at the end."""

    games: list
    lines: list


@cache
def recording(name, scene, seed, moves=30):
    game = Playing.start(scene_draft(name, scene), seed)
    games, lines = [game.copy()], []
    for line in wander(game, f"{scene} {seed}", moves):
        games.append(game.copy())
        lines.append(line)
    return Recording(games, lines)


def side_scene():
    """A Selenim's second scene, which alone is offered the use of its own herd (A26)."""
    campaign = Playing.start(scene_draft("assuaging", "routine")).campaign
    game = Playing(campaign, campaign.start(scene_draft("assuaging", "example")).scene)
    return Recording([game, game.copy().play("use_herd")], ["use_herd"])


def landed(recordings):
    """The verbs that were played in these games, and the outcomes that they came to."""
    games = [game for each in recordings for game in each.games]
    return {game.last.verb for game in games} | {game.turn.outcome for game in games}


def to_land(name):
    system = systems.find(name)
    verbs = {move.verb() for move in (*system.moves, *GMS_MOVES)}
    return verbs if isinstance(system, NeverEnds) else verbs | system.outcomes.keys() - {UNDECIDED}


@cache
def recordings(name):
    """A game of each scene, and then more, until every move and every outcome has landed."""
    scenes = playbook(name).scenes
    found = [recording(name, scene, 0) for scene in scenes]
    if name == "assuaging":
        found.append(side_scene())
    missing = to_land(name) - landed(found)
    for seed, scene in product(range(1, MOST_SEEDS), scenes):
        if not missing:
            break
        found.append(recording(name, scene, seed))
        missing -= landed(found[-1:])
    return found


def spaced(items, most):
    """At most so many, evenly from the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[n * (len(items) - 1) // (most - 1)] for n in range(most)]


class Step(NamedTuple):
    """One way that a move fell."""

    before: object
    move: object
    after: object
    events: tuple = ()

    @property
    def rolls(self):
        return [event for event in self.events if isinstance(event, Roll)]


def step_with(dice, scene, move):
    """Play a move outside any campaign, and keep what it logs."""
    table = Table(dice)
    after = systems.find(scene.system).play(scene, move, table)
    return Step(scene, move, after, tuple(table.events))
