"""Finding the victims that a move names, and saying whose her routine feeds on."""

from collections.abc import Sequence

from vade.core.errors import BadInput, IllegalMove, Missing
from vade.core.phrases import Phrase, listing, typed_or
from vade.core.schema.names import pick_names
from vade.core.table import Table
from vade.core.views.visibility import GM_ONLY
from vade.systems.assuaging.fields import Assuaging, Selenim, Victim


def named(scene: Assuaging, names: Sequence[str], field: str = "victims") -> list[Victim]:
    """The victims of these names, in this order."""
    known = {victim.name: victim for victim in scene.victims}
    found = {}
    for name in pick_names(names, list(known), field):
        if name in found:
            raise BadInput(Phrase("{} is named twice.", known[name]), field=field)
        found[name] = known[name]
    return list(found.values())


def ask_whom(scene: Assuaging) -> Missing:
    """The error for a move that names nobody, and needs to."""
    if not scene.victims:
        return Missing("Nobody is here. She must first meet someone.", field="victims")
    question = Phrase(
        "{}: {}.", typed_or("Say whom, as victims=NAME", "Say whom"), listing(scene.victims, "or")
    )
    return Missing(question, field="victims")


def living(scene: Assuaging, names: Sequence[str]) -> list[Victim]:
    """Those named, or the only one who is here. The dead are refused."""
    if names:
        victims = named(scene, names)
    elif len(scene.victims) == 1:
        victims = list(scene.victims)
    else:
        raise ask_whom(scene)
    for victim in victims:
        if victim.dead:
            raise IllegalMove(Phrase("{} is dead.", victim), field="victims")
    return victims


def one(scene: Assuaging, names: Sequence[str]) -> Victim:
    """The living victim of a move that takes only one."""
    victim, *others = living(scene, names)
    if others:
        raise BadInput("This move takes one victim at a time.", field="victims")
    return victim


def use(scene: Assuaging, table: Table) -> Assuaging:
    """Make this scene's victims her herd (A26)."""
    after = scene.but(followed_in=None)
    tell_whose(after, scene, table)
    return after


def tell_whose(scene: Assuaging, before: Assuaging | None, table: Table) -> None:
    """Tell the GM if her herd is another scene's, or has just become this one's (A26).

    Players are not told, since the other scene may be hidden (T15).
    """
    her, other = scene.selenim, scene.followed_in
    known = table.recall(Selenim, her.name) if her.name else None
    is_as_before = before and (before.selenim.name, before.followed_in) == (her.name, other)
    if is_as_before or not (her.routine and (other or (known and known.routine))):
        return
    news = Phrase("{}'s routine now feeds on this scene's herd.", her)
    if other:
        how = typed_or("To have it feed here: use_herd", "You can have it use this scene's.")
        news = Phrase("{}'s routine feeds on the herd of scene {}. {}", her, other, how)
    table.tell("A26", news, about=(GM_ONLY,), kind="notice")
