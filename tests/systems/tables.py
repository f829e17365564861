"""Small scenes of each game, with round numbers, and ways of looking at them."""

from contextlib import contextmanager

import pytest
from helpers import Game

from vade.campaign.people.holds import Holds
from vade.core.errors import VadeError
from vade.core.views.pieces import plain
from vade.core.views.visibility import GM, SPECTATOR, Seat, Sight
from vade.inputs.drafts import Running

PLAYERS = SPECTATOR  # every player knows the same
MONDAY = "2027-01-04 22:00"
SIXTH, FIFTH = 'TEMPLATE="builtIn.Heroic6E.hdt"', 'TEMPLATE="builtIn.Heroic.hdt"'


def seat(side):
    return Seat(frozenset({side}))


def exorcism(exorcist=(), possessor=(), **more):
    """Both roll 11-, and act in Segments 6 and 12, Ann first."""
    return {
        "system": "exorcism",
        "calendar": {"now": MONDAY},
        "exorcist": {"name": "Ann", "ego": 10, **dict(exorcist)},
        "possessor": {"name": "Imp", "ego": 10, **dict(possessor)},
    } | more


def possession(target=(), entity=(), **more):
    return {
        "system": "possession",
        "entity": {"name": "Imp", **dict(entity)},
        "target": {"name": "Ann", **dict(target)},
    } | more


def purification(attacker=(), possessed=(), **more):
    return {
        "system": "purification",
        "attacker": {"name": "Ann", "pact": True, **dict(attacker)},
        "possessed": {"name": "Kor", **dict(possessed)},
    } | more


def victim(name="Ann", **more):
    return {"name": name, "solar_ka": 10, "emotion": "fear", "intensity": 4} | more


def assuaging(*victims, her=(), now=MONDAY, place=(), **more):
    """Her chance on a plain victim is 50: a critical to 5, a fumble from 98. Her Pool holds 20."""
    return {
        "system": "assuaging",
        "calendar": {"now": now, **dict(place)},
        "selenim": {"name": "Sel", "core": 10, "pool": 10, **dict(her)},
        "victims": list(victims or [victim()]),
    } | more


def xml(body="", root=SIXTH, bought="", ego=0, name="Ann"):
    """A Hero Designer file."""
    return (
        f'<CHARACTER version="6.0" {root}><CHARACTER_INFO CHARACTER_NAME="{name}"/>'
        f'<CHARACTERISTICS><EGO LEVELS="{ego}"/>{bought}</CHARACTERISTICS>{body}</CHARACTER>'
    )


@contextmanager
def refused(match, field=None):
    with pytest.raises(VadeError, match=match) as caught:
        yield caught
    assert field in (None, caught.value.field)


def refuse(scene, match, field=None):
    with refused(match, field):
        Game(scene)


def refuse_move(game, line, match, field=None, seat=GM):
    before = game.scene
    with refused(match, field):
        game.play(line, seat=seat)
    assert game.scene == before


def moves(game):
    return {move.verb() for move in game.turn.moves}


def movers(game):
    return {move.verb(): sides for move, sides in game.turn.moves.items()}


def rolled(game):
    """The dice of the last move, such as "3d6"."""
    return [str(roll.die) for roll in game.campaign.last(game.number).rolls]


def cited(game):
    """The rule that each line of the last move's log cites."""
    return [line.rule for line in game.campaign.last(game.number).seen(Sight(None))]


def shapes(game, kind=object, seat=GM, of="view"):
    position = game.position
    seen = position.sight(seat).admit(getattr(position.system, of)(position.scene))
    return [shape for shape in plain(seen) if isinstance(shape, kind)]


def conditions(game, who):
    """How someone stands, as their own page has it."""
    marks = list(game.position.system.lasting_conditions(who, game.scene.calendar))
    with game.campaign.reading() as world:
        holds = Holds.of(world, game.number).in_words(game.position.id_of(who))
    return marks + holds


def levers(game):
    return {lever.label: lever for lever in game.position.system.levers(game.scene)}


def pulled(game, label):
    """The scene after one of its levers."""
    return Running(game.scene).scene(levers(game)[label].changes)
