"""Who may make a move (T9), and whom a player's move can name (T15)."""

from collections.abc import Collection

from vade.campaign.people.persons import People
from vade.campaign.scenes import scenes
from vade.campaign.storage.journal import Entry
from vade.campaign.storage.world import World
from vade.core.errors import BadInput, IllegalMove
from vade.core.moves import TABLE_MOVES, Move, Whisper
from vade.core.parts import covers
from vade.core.scene import Scene, sides
from vade.core.schema.fields import specs
from vade.core.schema.names import pick_names
from vade.core.text import fold, stored_key
from vade.core.views.aliases import Aliases
from vade.inputs.drafts import system_of


def mover(scene: Scene, move: Move, ours: Collection[str], person: str | None) -> str:
    """For which of `ours`, a player's parts, they make this move. Raises IllegalMove.

    One who has no part here may still whisper, as the `person` whom they play (T18).
    """
    if type(move) in TABLE_MOVES and not move.talk:
        raise IllegalMove(f"Only the GM can {move.verb()}.")
    turn = system_of(scene).turn(scene)
    movers = _in_order(scene, ours) if move.talk else turn.moves.get(type(move), ())
    # Whether another side's move is open may be a secret, so every refusal reads the same.
    theirs = [part for part in movers if covers(ours, part)]
    if person and isinstance(move, Whisper):
        theirs.append(person)
    if not theirs:
        raise IllegalMove(f"That move is not open to you now. {turn.prompt}.")
    for key, spec in specs(type(move)).items():
        if spec.gm and getattr(move, key) != spec.default:
            raise IllegalMove("Only the GM can give this.", field=key)
    return theirs[0]


def _in_order(scene: Scene, parts: Collection[str]) -> list[str]:
    """As the scene lists them. The order of the alphabet would say something of true names."""
    listed = [*system_of(scene).sides, *(who.part for who in scene.cast())]
    return [part for part in dict.fromkeys(listed) if part in parts]


def waited_for(
    scene: Scene, move: Move, with_seats: Collection[str], mover: str | None
) -> set[str]:
    """The parts whose players roll for themselves in this move. Its mover has tapped (T14)."""
    if not (move.waits_for_players and scene.table.players_roll):
        return set()
    return {who.part for who in scene.cast() if covers(with_seats, who.part) and who.part != mover}


def may_interrupt(waiting: Entry, move: type[Move], mover: str | None) -> bool:
    """A player who has yet to roll may flee or submit instead (T14)."""
    assert waiting.wanted
    return not move.takes_dice and mover in waiting.wanted.ask_once


def with_true_names(world: World, scene: Scene, move: Move, aliases: Aliases) -> Move:
    """A player's move, in which characters go by the names that players know.

    Any other name is refused in the same words, whether it is a true one, a hidden one or nobody's.
    """
    for key, spec in specs(type(move)).items():
        if not (spec.names and (value := getattr(move, key))):
            continue
        cast = scene.cast() if isinstance(value, str) else scene.characters(spec.names)
        known = {aliases.by_name.get(stored_key(who.called), who.called): who for who in cast}
        written = [value] if isinstance(value, str) else value
        try:
            picked = [known[name].called for name in pick_names(written, list(known), key)]
        except BadInput:
            if fold(written[0]) in sides(type(scene)):
                continue
            picked = [_known_elsewhere(world, ", ".join(written), aliases)]
            if not picked[0]:
                raise
        move = move.but(**{key: picked[0] if isinstance(value, str) else tuple(picked)})
    return move


def _known_elsewhere(world: World, written: str, aliases: Aliases) -> str:
    """The true name of someone whom players have met under this one in any scene, or ""."""
    meant = [name for name, alias in aliases.by_name.items() if fold(alias) == fold(written)]
    if stored_key(written) not in aliases.by_name:
        meant.append(written)
    for person in filter(None, map(People.of(world).named, meant)):
        if scenes.latest_open_scene(world, person.id):
            return person.name
    return ""
