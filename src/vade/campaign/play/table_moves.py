"""What each move of the table does. `core.moves` declares them, and a game plays its own."""

from dataclasses import dataclass, field

from vade.campaign.people.persons import People, side_id
from vade.campaign.play import set_move
from vade.campaign.secrets import revealing
from vade.campaign.secrets.secrecy import Visibility
from vade.campaign.storage.world import World
from vade.campaign.time import advance, routines
from vade.core.dice.notation import DiceTerm, read_handful
from vade.core.dice.rolls import Dice, Rolled
from vade.core.errors import IllegalMove, Missing
from vade.core.moves import Advance, Move, Note, Reveal, RollDice, Say, Set, Whisper
from vade.core.parts import side_of
from vade.core.phrases import Mention, Phrase, choice, listing
from vade.core.scene import Scene
from vade.core.table import Table
from vade.core.views.log import Effect, Lines
from vade.core.views.visibility import GM_ONLY, NOTES, Seat, for_seat
from vade.inputs.drafts import system_of

THE_GM = Mention(GM_ONLY, "the GM")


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
            _say(move, at)
        case Whisper():
            _whisper(move, at)
        case RollDice():
            _roll(move, at)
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
    return routines.after_move(at.world, at.number, at.scene, after, at.table)


def _advance(move: Advance, at: Context) -> Scene:
    calendar = at.scene.calendar
    after, at.told = advance.advance(at.world, at.number, at.scene, calendar, move, at.table)
    assert after
    at.told[at.number] += [each.line() for each in system_of(after).clock_reminders(after)]
    return after


# Speaking, and rolling dice that no rule asks for. None of it changes anything (T12, T18).


def _speaker(at: Context) -> Mention:
    if (part := at.table.mover) is None:
        return THE_GM
    theirs = (who.mention for who in at.scene.cast() if who.part == part)
    return next(theirs, Mention(part, f"the {part}"))


def _own_topic(at: Context) -> str:
    """The topic of a line for the GM and the mover alone."""
    if (part := at.table.mover) is None:
        return GM_ONLY
    theirs = (who for who in at.scene.cast() if who.part == part)
    ids = (People.of(at.world).id_of(who, at.number) for who in theirs)
    return for_seat(next(ids, side_id(at.number, part)))


def _say(move: Say, at: Context) -> None:
    if not move.text:
        raise Missing("Say something.", field="text")
    at.table.tell("", Phrase("{}: {}", _speaker(at), move.text), kind="said")


def _whisper(move: Whisper, at: Context) -> None:
    if not move.text:
        raise Missing("Whisper something.", field="text")
    people, speaker, reader = People.of(at.world), _speaker(at), THE_GM
    if absent := people.by_id(at.table.mover or ""):
        speaker, topic = absent.mention, for_seat(absent.id)
    elif at.table.mover:
        topic = _own_topic(at)
    elif move.to:
        id, reader = revealing.addressee(people, at.number, at.scene, move.to)
        if not Visibility(at.world).knows(Seat(people=frozenset([id])), at.number):
            message = Phrase("This scene is hidden, so {} could not read that here.", reader)
            raise IllegalMove(message, field="to")
        topic = for_seat(id)
    else:
        raise Missing("Say whose player is to read it.", field="to")
    text = Phrase("{} whispers to {}: {}", speaker, reader, move.text)
    at.table.tell("T18", text, about=(topic,), kind="said")


def _roll(move: RollDice, at: Context) -> None:
    """Everyone sees it, even a roll of the GM's, unless it is secret."""
    handful, by = read_handful(move.what, "what"), _speaker(at)
    purposes = ", ".join(filter(None, (handful.why, move.why)))
    why = f" for {purposes}" if purposes else ""
    first, *others = handful.parts
    if first.die.keep and not others:
        at.dice.join_faces(first.die)
    rolled = [(part, at.dice.roll(part.die, by, why)) for part in handful.parts]
    total = handful.plus + sum(part.sign * part.times * each.total for part, each in rolled)
    terms = [_term(part, each) for part, each in rolled]
    if handful.plus:
        terms.append(f"{'+' if handful.plus > 0 else '-'} {abs(handful.plus)}")
    sums = " ".join(terms).removeprefix("+ ")
    result = sums if sums == str(total) else f"{sums} = {total}"
    is_plain = not handful.plus and all(part == DiceTerm(part.die) for part in handful.parts)
    if is_plain and (also := system_of(at.scene).also_counts([each for _, each in rolled])):
        result += f", and {also}"
    typed = " (typed)" if any(each.typed for _, each in rolled) else ""
    secretly = " in secret" if move.secret else ""
    text = Phrase("{} rolls {}{}{}: {}{}.", by, handful.notation, why, secretly, result, typed)
    about = (_own_topic(at),) if move.secret else ()
    at.table.events.append(Effect("T12", text, about, kind="roll", total=total))


def _term(part: DiceTerm, rolled: Rolled) -> str:
    """One roll in the sum, such as "+ (6+5+4, kept from 6, 1, 5, 4) × 10"."""
    faces = "+".join(map(str, rolled.kept))
    if len(rolled.kept) < len(rolled.faces):
        faces += f", kept from {', '.join(map(str, rolled.faces))}"
    shown = f"({faces})" if len(rolled.faces) > 1 else faces
    times = f" × {part.times}" if part.times != 1 else ""
    return f"{'+' if part.sign > 0 else '-'} {shown}{times}"
