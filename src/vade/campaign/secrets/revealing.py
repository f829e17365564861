"""The GM's opening and closing of secrets, to every player or to one (T9, T15, T18)."""

from collections.abc import Collection, Iterator

from vade import systems
from vade.campaign.people.persons import People
from vade.campaign.people.seating import run_by_players
from vade.campaign.secrets.secrecy import Secrets, name_of
from vade.campaign.storage.keys import EVERYONE, OPENED, REVEALED, scene_key
from vade.campaign.storage.world import World
from vade.core.errors import BadInput
from vade.core.moves import Reveal
from vade.core.parts import covers, side_of
from vade.core.phrases import Mention, Phrase, listing
from vade.core.scene import Character, Scene, sides
from vade.core.table import Table
from vade.core.text import fold, listed
from vade.core.views.log import Effect
from vade.core.views.visibility import GM_ONLY, NAMES, ODDS, POSSESSIONS, SCENE, TOPICS, for_seat
from vade.inputs import drafts

OF_EVERY_GAME = (*TOPICS, POSSESSIONS)


def reveal(world: World, number: int, scene: Scene, move: Reveal, table: Table) -> Scene:
    what = set(drafts.topics(move.what, [*sides(type(scene)), *OF_EVERY_GAME, SCENE], "what"))
    if not what:
        message = "Say what: a side, odds, notes, names, possessions, scene or all."
        raise BadInput(message, field="what")
    written = set(map(fold, move.what))
    if drafts.EVERYTHING in written:
        what -= {SCENE if move.hide else POSSESSIONS} - written
    before = Secrets.of(world, number, scene)
    if move.to is None:
        after, readers = _to_everyone(world, before, what, move, table), []
    else:
        after, readers = scene, [_to_one(world, before, what, move, table)]
    for hold in before.unseen_holds() if POSSESSIONS in what and not move.hide else ():
        ends = (Mention("", before.holds.name(hold, end), named=True) for end in ("host", "holder"))
        table.tell("T18", Phrase("{} is possessed by {}.", *ends), about=(hold.topic, *readers))
    if after == scene and not world.diff():  # players need not be told twice
        table.events[:] = [x for x in table.events if isinstance(x, Effect) and x.kind == "notice"]
        table.tell("T9", "That was so already.", about=(GM_ONLY,), kind="notice")
    return after


def _to_everyone(
    world: World, before: Secrets, what: set[str], move: Reveal, table: Table
) -> Scene:
    scene, seating = before.scene, before.scene.table
    if SCENE in what:
        seating = seating.but(hidden=move.hide)
    what = what - {SCENE}
    if move.hide:
        seating = seating.but(reveal=tuple(sorted({*seating.reveal} - what)))
        for viewer in {EVERYONE, *before.opened, *before.visibility.for_good}:
            _set(world, before, viewer, what, move)
    elif move.for_good:
        _set(world, before, EVERYONE, what, move)
    else:
        seating = seating.but(reveal=tuple(sorted({*seating.reveal} | what - {POSSESSIONS})))
        _set(world, before, EVERYONE, what & {POSSESSIONS}, move)
    after = scene.but(table=seating)
    known = Secrets.of(world, before.number, after).topics()
    if seating.hidden != scene.table.hidden:
        news = "The GM hides the scene." if move.hide else "The GM reveals the scene."
        table.tell("T15", news, about=(GM_ONLY,))
    elif not what:
        raise BadInput(f"The scene is {'hidden' if move.hide else 'in view'} already.")
    if move.hide:
        _tell_hidden(after, what, before.topics(), known, table)
    elif what:
        opens = f"The GM opens{' for good' * move.for_good}"
        table.tell("T9", f"{opens}: {listed(sorted(what), most=9)}.")
        tell_if_odds_opened(before.topics() | what, known, table)
    return after


def _to_one(world: World, before: Secrets, what: set[str], move: Reveal, table: Table) -> str:
    """Gives the topic of lines for that seat alone."""
    id, who = addressee(People.of(world), before.number, before.scene, move.to or "")
    _set(world, before, id, what, move)
    does = "hides again from" if move.hide else "opens for good to" if move.for_good else "opens to"
    news = Phrase("The GM {} {} alone: {}.", does, who, listed(sorted(what), most=9))
    table.tell("T9", news, about=(for_seat(id),))
    return for_seat(id)


def addressee(people: People, number: int, scene: Scene, name: str) -> tuple[str, Mention]:
    """Whom `to=` means: someone of the scene, by their name or side, or else of the campaign."""
    for who in scene.cast():
        if fold(name) in (fold(who.called), who.part):
            return people.id_of(who, number), who.mention
    try:
        person = people.required(name)
    except BadInput as error:
        error.field = "to"
        raise
    return person.id, person.mention


def _set(world: World, before: Secrets, viewer: str, what: set[str], move: Reveal) -> None:
    """Open these to a viewer, here or for good, or close them in both ways."""
    if move.hide or move.for_good:
        _set_for_good(world, before.scene, viewer, what - {SCENE}, move)
    here = set(_as_it_stands(before, what & {SCENE} if move.for_good and not move.hide else what))
    had = set(before.opened.get(viewer, ()))
    if move.hide:
        here |= {topic for topic in had if side_of(topic) in what}
    open_here(world, before.number, viewer, had - here if move.hide else had | here)


def _as_it_stands(secrets: Secrets, what: Collection[str]) -> Iterator[str]:
    """The topics of those who are here now, so that nothing passes to whoever comes later."""
    yield from {ODDS, SCENE, *TOPICS}.intersection(what) - {NAMES}
    for who in secrets.scene.cast():
        if who.side in what:
            yield secrets.id_of(who)
        if NAMES in what and who.goes_by:
            yield name_of(secrets.id_of(who))
    if POSSESSIONS in what:
        yield from (hold.topic for hold in secrets.unseen_holds())


def open_here(world: World, number: int, viewer: str, topics: Collection[str]) -> None:
    """Make these all that is open to a viewer in a scene, beyond what its `table` says."""
    key = scene_key(number, OPENED)
    doc = (world.document(key) or {}) | {viewer: sorted(topics)}
    world.put(key, {each: theirs for each, theirs in doc.items() if theirs} or None)


def _set_for_good(world: World, scene: Scene, viewer: str, what: set[str], move: Reveal) -> None:
    """The odds, notes and names are every game's, and so is "all". A side is this game's alone."""
    held = world.document(REVEALED + viewer) or {}
    now = dict(held)
    for game in held if move.hide else systems.names():
        topics = what if game == scene.system else what.intersection(OF_EVERY_GAME)
        if drafts.EVERYTHING in map(fold, move.what):
            topics = topics | set(held[game] if move.hide else systems.find(game).sides)
        before = set(held.get(game, ()))
        if (after := before - topics if move.hide else before | topics) != before:
            now[game] = sorted(after)
    if now != held:
        world.put(REVEALED + viewer, now)


def follow_people(world: World, number: int, before: Scene, after: Scene) -> tuple[str, ...]:
    """The scene's `table.reveal` once its cast has changed.

    What was open of someone stays so wherever they go, and passes to nobody who takes their place.
    """
    secrets, people = Secrets.of(world, number, before), People.of(world)
    known, run = secrets.topics(), run_by_players(after)
    stood = {secrets.id_of(who): who for who in before.cast()}

    def id_of(who: Character) -> str:
        one_off = secrets.id_of(who.but(name=None))
        is_named_now = one_off in stood and not people.named(who.name)
        return people.next_id(who.name) if who.name and not is_named_now else one_off

    here = {id_of(who): who for who in after.cast()}
    closing = {
        who.side
        for id, who in here.items()
        if (stood[id].side not in before.table.reveal if id in stood else not who.in_list)
    }
    if any(who.goes_by for id, who in here.items() if id not in stood):
        closing.add(NAMES)
    reveal = tuple(topic for topic in after.table.reveal if topic not in closing)
    opened = set(secrets.opened.get(EVERYONE, ())) - (here.keys() - stood.keys())
    for id, was in stood.items():
        now = here.get(id)
        if id in known and not (now and covers({*run, *reveal}, now.part)):
            opened.add(id)
        if was.goes_by and NAMES in before.table.reveal and not (now and NAMES in reveal):
            opened.add(name_of(id))
    open_here(world, number, EVERYONE, opened)
    return reveal


def tell_if_odds_opened(was_known: set[str], known: set[str], table: Table) -> None:
    if ODDS in known - was_known:
        table.tell("T9", "Players now see every side, so the odds are open to them too.")


def _tell_hidden(
    scene: Scene, what: set[str], was_known: set[str], known: set[str], table: Table
) -> None:
    """Say what is hidden now, and what is not and why."""
    still_open = {side_of(topic) for topic in known} & what
    closed_too = (was_known - known) & {*sides(type(scene)), *TOPICS}
    if hidden := sorted((what | closed_too) - still_open - {POSSESSIONS}):
        table.tell("T9", f"The GM hides again: {listed(hidden, most=9)}.")
    if POSSESSIONS in what:
        news = "Any possession that players did not see happen is a secret again."
        table.tell("T18", news, about=(GM_ONLY,))
    run = run_by_players(scene)
    if theirs := [who for who in scene.cast() if who.side in what and covers(run, who.part)]:
        template = "Still open, because players run them: {}. To close that, take the seat back."
        table.tell("T9", Phrase(template, listing(theirs)), about=(GM_ONLY,), kind="notice")
    if ODDS in still_open:
        news = "The odds stay open, because players see every side."
        table.tell("T9", news, about=(GM_ONLY,), kind="notice")


def what_is_open(secrets: Secrets) -> Iterator[str]:
    """For the GM's standing sign: each thing that players can see, and why."""
    scene, run, known = secrets.scene, run_by_players(secrets.scene), secrets.topics()
    always = set(secrets.visibility.for_good.get(EVERYONE, {}).get(scene.system, ()))

    def why(topic: str) -> str:
        return "revealed for good" if topic in always else "revealed"

    for key, side in sides(type(scene)).items():
        cast = scene.characters(key)
        if theirs := [who.title for who in cast if covers(run, who.part)]:
            yield listed(theirs)
        if (key in always or key in scene.table.reveal) and key not in run:
            yield f"{side.label if side.is_list else cast[0].title} ({why(key)})"
    for topic in OF_EVERY_GAME:
        label = "true names" if topic == NAMES else f"the {topic}"
        if topic in always or topic in scene.table.reveal:
            yield f"{label} ({why(topic)})"
        elif topic in known:
            yield f"{label} (since they see every side)"
    if (opened := secrets.opened.get(EVERYONE)) and (others := _in_words(secrets, set(opened))):
        yield f"{listed(others)} (revealed)"


def open_to_single_seats(secrets: Secrets) -> Iterator[str]:
    for viewer in sorted({*secrets.opened, *secrets.visibility.for_good} - {EVERYONE}):
        person = secrets.visibility.people.by_id(viewer)
        one_off = (who.called for who in secrets.scene.cast() if secrets.id_of(who) == viewer)
        name = person.name if person else next(one_off, None)
        if name and (theirs := _in_words(secrets, secrets.revealed([viewer]))):
            yield f"Open to {name} alone: {listed(theirs)}."


def _in_words(secrets: Secrets, topics: set[str]) -> list[str]:
    cast = {secrets.id_of(who): who for who in secrets.scene.cast()}
    unmasked = [who for id, who in cast.items() if who.goes_by and covers(topics, name_of(id))]
    holds = [hold for hold in secrets.unseen_holds() if covers(topics, hold.topic)]
    return [
        *(who.called for id, who in cast.items() if id in topics or who.side in topics),
        *(f"the name {who.called}" for who in unmasked),
        *(f"the {topic}" for topic in (SCENE, *TOPICS) if topic in topics and topic != NAMES),
        *(f"who holds {secrets.holds.name(hold, 'host')}" for hold in holds),
    ]
