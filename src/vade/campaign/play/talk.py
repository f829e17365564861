"""Speaking, and rolling dice that no rule asks for. None of it changes anything (T12, T18)."""

from vade.campaign.people.editing import mention
from vade.campaign.people.persons import People, side_id
from vade.campaign.secrets.revealing import addressee
from vade.campaign.secrets.secrecy import Visibility
from vade.campaign.storage.world import World
from vade.core.dice.notation import DiceTerm, read_handful
from vade.core.dice.rolls import Dice, Rolled
from vade.core.errors import IllegalMove, Missing
from vade.core.moves import RollDice, Say, Whisper
from vade.core.phrases import Mention, Phrase
from vade.core.scene import Scene
from vade.core.table import Table
from vade.core.views.log import Effect
from vade.core.views.visibility import GM_ONLY, Seat, for_seat
from vade.inputs.drafts import system_of

THE_GM = Mention(GM_ONLY, "the GM")


def _speaker(scene: Scene, part: str | None) -> Mention:
    if part is None:
        return THE_GM
    theirs = (who.mention for who in scene.cast() if who.part == part)
    return next(theirs, Mention(part, f"the {part}"))


def say(scene: Scene, move: Say, table: Table) -> None:
    if not move.text:
        raise Missing("Say something.", field="text")
    table.tell("", Phrase("{}: {}", _speaker(scene, table.mover), move.text), kind="said")


def whisper(world: World, number: int, scene: Scene, move: Whisper, table: Table) -> None:
    if not move.text:
        raise Missing("Whisper something.", field="text")
    speaker, reader = _speaker(scene, table.mover), THE_GM
    if absent := People.of(world).by_id(table.mover or ""):
        speaker, topic = mention(absent), for_seat(absent.id)
    elif table.mover:
        topic = _own_topic(world, number, scene, table.mover)
    elif move.to:
        id, reader = addressee(People.of(world), number, scene, move.to)
        if not Visibility(world).knows(Seat(people=frozenset([id])), number):
            message = Phrase("This scene is hidden, so {} could not read that here.", reader)
            raise IllegalMove(message, field="to")
        topic = for_seat(id)
    else:
        raise Missing("Say whose player is to read it.", field="to")
    text = Phrase("{} whispers to {}: {}", speaker, reader, move.text)
    table.tell("T18", text, about=(topic,), kind="said")


def _own_topic(world: World, number: int, scene: Scene, part: str | None) -> str:
    """The topic of a line for the GM and the player of this part alone."""
    if part is None:
        return GM_ONLY
    theirs = (People.of(world).id_of(who, number) for who in scene.cast() if who.part == part)
    return for_seat(next(theirs, side_id(number, part)))


def roll(world: World, number: int, scene: Scene, move: RollDice, dice: Dice, table: Table) -> None:
    """Everyone sees it, even a roll of the GM's, unless it is secret."""
    handful, by = read_handful(move.what, "what"), _speaker(scene, table.mover)
    purposes = ", ".join(filter(None, (handful.why, move.why)))
    why = f" for {purposes}" if purposes else ""
    first, *others = handful.parts
    if first.die.keep and not others:
        dice.join_faces(first.die)
    rolled = [(part, dice.roll(part.die, by, why)) for part in handful.parts]
    total = handful.plus + sum(part.sign * part.times * each.total for part, each in rolled)
    terms = [_term(part, each) for part, each in rolled]
    if handful.plus:
        terms.append(f"{'+' if handful.plus > 0 else '-'} {abs(handful.plus)}")
    sums = " ".join(terms).removeprefix("+ ")
    result = sums if sums == str(total) else f"{sums} = {total}"
    is_plain = not handful.plus and all(part == DiceTerm(part.die) for part in handful.parts)
    if is_plain and (also := system_of(scene).also_counts([each for _, each in rolled])):
        result += f", and {also}"
    typed = " (typed)" if any(each.typed for _, each in rolled) else ""
    secretly = " in secret" if move.secret else ""
    text = Phrase("{} rolls {}{}{}: {}{}.", by, handful.notation, why, secretly, result, typed)
    about = (_own_topic(world, number, scene, table.mover),) if move.secret else ()
    table.events.append(Effect("T12", text, about, kind="roll", total=total))


def _term(part: DiceTerm, rolled: Rolled) -> str:
    """One roll in the sum, such as "+ (6+5+4, kept from 6, 1, 5, 4) × 10"."""
    faces = "+".join(map(str, rolled.kept))
    if len(rolled.kept) < len(rolled.faces):
        faces += f", kept from {', '.join(map(str, rolled.faces))}"
    shown = f"({faces})" if len(rolled.faces) > 1 else faces
    times = f" × {part.times}" if part.times != 1 else ""
    return f"{'+' if part.sign > 0 else '-'} {shown}{times}"
