"""What each move of the table does. `core.moves` declares them, and a game plays its own."""

from dataclasses import dataclass, field

from vade.campaign.play import set_move, talk
from vade.campaign.secrets import revealing
from vade.campaign.storage.world import World
from vade.campaign.time import advance, homes
from vade.core.dice.rolls import Dice
from vade.core.errors import IllegalMove
from vade.core.moves import Advance, Move, Note, Reveal, RollDice, Say, Set, Whisper
from vade.core.parts import side_of
from vade.core.phrases import Phrase, choice, listing
from vade.core.scene import Scene
from vade.core.table import Table
from vade.core.views.log import Lines
from vade.core.views.visibility import GM_ONLY, NOTES
from vade.inputs.drafts import system_of


@dataclass
class Context:
    """What a move is made in. It may leave lines that are `told` to scenes, by their numbers."""

    world: World
    number: int
    scene: Scene
    dice: Dice
    table: Table
    told: dict[int, Lines] = field(default_factory=dict)


def make(move: Move, at: Context) -> Scene:
    """The scene after a move."""
    world, number, scene, table = at.world, at.number, at.scene, at.table
    match move:
        case Set():
            return set_move.set_fields(world, scene, move.parsed, table)
        case Advance():
            return _advance(move, at)
        case Reveal():
            return revealing.reveal(world, number, scene, move, table)
        case Note():
            table.tell("T3", move.text, about=(NOTES,), kind="note")
        case Say():
            talk.say(scene, move, table)
        case Whisper():
            talk.whisper(world, number, scene, move, table)
        case RollDice():
            talk.roll(world, number, scene, move, at.dice, table)
        case _:
            return _games_own(move, at)
    return scene


def _games_own(move: Move, at: Context) -> Scene:
    system = system_of(at.scene)
    if type(move) not in (turn := system.turn(at.scene)).moves:
        open_ = listing([choice(each.verb()) for each in turn.moves], "or", most=20)
        others = Phrase("Open now: {}.", open_) if turn.moves else "No move is open."
        why = turn.closed.get(type(move)) or Phrase("{}. {}", turn.prompt, others)
        raise IllegalMove(
            Phrase("The move {} is not open now. {}", choice(move.verb()), why),
            about=(turn.side or GM_ONLY,),
            otherwise=f"That move is not open to you now. {turn.prompt}.",
        )
    parts = turn.moves[type(move)]
    theirs = (who for side in {*map(side_of, parts)} for who in at.scene.characters(side))
    movers = [who for who in theirs if who.part in parts]
    if len(movers) == 1:
        at.table.refuse_dead(movers[0].mention)
    after = system.play(at.scene, move, at.table)
    return homes.after_move(at.world, at.number, at.scene, after, at.table)


def _advance(move: Advance, at: Context) -> Scene:
    calendar = at.scene.calendar
    after, at.told = advance.advance(at.world, at.number, at.scene, calendar, move, at.table)
    assert after
    at.told[at.number] += [each.line() for each in system_of(after).clock_reminders(after)]
    return after
