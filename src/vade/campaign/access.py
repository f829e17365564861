"""Who may make a move, and who may know what (T9)."""

from vade.campaign.records import REVEALED
from vade.campaign.world import World
from vade.core.errors import BadInput, IllegalMove
from vade.core.moves import SHARED_MOVES, Move, Reveal
from vade.core.scene import Scene, sides
from vade.core.schema.fields import specs
from vade.core.table import Table
from vade.core.text import listed
from vade.core.views.visibility import NOTES, ODDS, Seat, Sight
from vade.inputs import drafts
from vade.inputs.drafts import system_of


def mover(scene: Scene, move: Move, seat: Seat) -> str | None:
    """The side for which this seat makes the move, or None for the GM. Raises IllegalMove."""
    if seat.gm:
        return None
    if isinstance(move, SHARED_MOVES):
        raise IllegalMove(f"Only the GM can {move.verb()}.")
    turn = system_of(scene).turn(scene)
    # Whether another side's move is open may be a secret, so every refusal reads the same.
    theirs = [side for side in turn.moves.get(type(move), ()) if side in seated(scene, seat)]
    if not theirs:
        raise IllegalMove(f"That move is not open to you now. {turn.prompt}.")
    for key, spec in specs(type(move)).items():
        if spec.gm and getattr(move, key) != spec.default:
            raise IllegalMove("Only the GM can give this.", field=key)
    return theirs[0]


def seated(scene: Scene, seat: Seat) -> frozenset[str]:
    """A seat counts only for a side that players run."""
    return seat.sides.intersection(scene.table.players)


def sight(world: World, scene: Scene | None, seat: Seat) -> Sight:
    """What this seat may know of the scene. Every player knows the same."""
    if seat.gm:
        return Sight(None)
    if scene is None:
        return Sight(frozenset())
    known = {*scene.table.players, *scene.table.reveal, *_revealed(world, scene)}
    if known >= sides(type(scene)).keys():  # they could work the odds out for themselves
        known.add(ODDS)
    return Sight(frozenset(known))


def _revealed(world: World, scene: Scene) -> list[str]:
    """What the GM has opened for good, in this scene's game."""
    return list((world.document(REVEALED) or {}).get(scene.system, ()))


def reveal(world: World, scene: Scene, move: Reveal, table: Table) -> Scene:
    what = set(drafts.topics(move.what, [*sides(type(scene)), ODDS, NOTES], "what"))
    if not what:
        raise BadInput("Say what: a side, odds, notes or all.", field="what")
    here, always = set(scene.table.reveal), set(_revealed(world, scene))
    if move.hide:
        here, always, verb = here - what, always - what, "hides again"
    elif move.for_good:
        always, verb = always | what, "opens for good"
    else:
        here, verb = here | what, "opens"
    if always != set(_revealed(world, scene)):
        world.put(REVEALED, (world.document(REVEALED) or {}) | {scene.system: sorted(always)})
    table.tell("T9", f"The GM {verb}: {listed(sorted(what))}.")
    return scene.but(table=scene.table.but(reveal=tuple(sorted(here))))
