"""Correcting a die that was mistyped. Every other die of the move stands (T13).

A mend is a move of its own, on top of the one that it settles again, so undo restores that one.
"""

from contextlib import suppress

from vade.campaign import referee, undo
from vade.campaign.journal import Entry
from vade.campaign.store import Store
from vade.campaign.world import World, inverse
from vade.core.dice.rolls import Dice, Die, Kept, Rolled, read_faces
from vade.core.errors import BadInput, IllegalMove
from vade.core.moves import Mend
from vade.core.phrases import Phrase
from vade.core.schema.coerce import build
from vade.core.text import listed, quoted
from vade.core.views.log import Effect, Line
from vade.core.views.visibility import Shown

MEND = "mend"


def is_mend(entry: Entry) -> bool:
    return entry.verb == MEND and entry.target is not None and entry.kind in ("move", "wait")


def can_be_mended(entry: Entry | None) -> bool:
    return bool(entry and entry.kind != "start" and any(rolled.typed for rolled in entry.rolls))


def mended_by(store: Store, entry: Entry) -> Entry | None:
    """The finished move whose place a mend takes. One that was still waiting is passed over."""
    while is_mend(entry):
        entry = store.entry(entry.target or 0)
        if not entry.wanted:
            return entry
    return None


def rewind(store: Store, world: World, mend: Entry) -> Entry:
    """Put the world back to before the move that this mends, and give that move.

    Any other entry is given back as it is.
    """
    entry = mend
    while is_mend(entry):
        entry = store.entry(entry.target or 0)
        world.apply(undo.past_asides(world, entry, inverse(entry.changes)))
    return entry.model_copy(update={"kind": "move"}) if entry.wanted else entry


def refuse_if_built_on(store: Store, world: World, mend: Entry) -> None:
    """As an undo would be refused, for each move that is to be settled again (T4)."""
    entry, scratch = mend, World(world)
    while is_mend(entry):
        entry = store.entry(entry.target or 0)
        diff = undo.past_asides(scratch, entry, inverse(entry.changes))
        undo.refuse_if_blocked(store, scratch, entry, diff, MEND)
        scratch.apply(diff)


def kept_dice(store: Store, world: World, move: Entry, mend: Entry) -> tuple[Kept, Shown[Line]]:
    """The dice of the move as they fell but for the mended one, and a line that says so."""
    rolls = list(store.entry(mend.target or 0).rolls)
    dice = Dice(replay=rolls)
    referee.perform(World(world), move, dice, [])  # to learn who rolled each, and what for
    given = build(Mend, mend.args)
    at, mended = _corrected(rolls, given)
    if len(dice.purposes) < len(rolls):
        raise IllegalMove("That move would no longer roll the same dice. Undo it instead.")
    was, rolls[at] = rolls[at], mended
    by = dice.purposes[at].by
    news = Phrase("The GM mends a die of {}: {} should be {}.", by, was.total, mended.total)
    told = Effect("T13", news, (by.part,), "The GM mends a die, and the move is settled again.")
    return list(zip(dice.purposes, rolls, strict=False)), told.line()


def _corrected(rolls: list[Rolled], mend: Mend) -> tuple[int, Rolled]:
    """Which roll is meant, and what it becomes. OLD may be a total, or one face among several."""
    typed = [at for at, rolled in enumerate(rolls) if rolled.typed]
    shown = listed([str(rolls[at].total) for at in typed], most=12)
    if mend.die:
        if mend.die > len(typed):
            raise BadInput(f"Only these were typed in the last move: {shown}.", field="die")
        typed = [typed[mend.die - 1]]
    for at in typed:
        with suppress(BadInput):
            if sum(read_faces(mend.old, rolls[at].die)) == rolls[at].total:
                return at, rolls[at]._replace(faces=_read_new(mend, rolls[at].die))
    for at in typed:
        faces = [str(face) for face in rolls[at].faces]
        if len(faces) > 1 and mend.old in faces:
            changed = list(rolls[at].faces)
            (changed[faces.index(mend.old)],) = _read_new(mend, rolls[at].die._replace(number=1))
            return at, rolls[at]._replace(faces=tuple(changed))
    raise BadInput(
        f"Nobody typed {quoted(mend.old)} {'as that die' if mend.die else 'in the last move'}. "
        f"The typed dice show {shown}. Those that vade rolled stand (T13).",
        field="old",
    )


def _read_new(mend: Mend, die: Die) -> tuple[int, ...]:
    try:
        return read_faces(mend.new, die)
    except BadInput as error:
        error.field = "new"
        raise
