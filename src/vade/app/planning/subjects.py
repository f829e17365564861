"""The scenes of a campaign that planning can be asked about, and applying what it proposes."""

import json
from dataclasses import replace
from hashlib import sha256
from itertools import takewhile

from vade import systems
from vade.app import prep
from vade.app.forms import values
from vade.app.playing import play
from vade.app.reports.field_words import PageWords
from vade.app.session import Session
from vade.campaign.people import casting
from vade.campaign.scenes import scenes
from vade.campaign.scenes.what_if import Underway, Unstarted
from vade.campaign.storage.keys import CLOCK, SCENES
from vade.core.errors import BadInput, Conflict
from vade.core.moves import Set
from vade.core.scene import Scene
from vade.core.schema.changes import Changes, FieldPath, as_json, from_json
from vade.core.schema.paths import spec_at, value_at
from vade.core.system import System
from vade.inputs import bestiary, scene_files
from vade.inputs.drafts import Draft, titled

__all__ = ["Underway", "Unstarted"]

Subject = Underway | Unstarted
PREPARED = "prepared:"  # before a title
REACH = 8  # steps to either side, in a sweep that is given no values


def unstarted(session: Session, draft: Draft) -> Unstarted:
    """With the records and the clock that it would start with."""
    return session.as_gm().preview(draft)


def underway(session: Session, number: int) -> Underway:
    return session.as_gm().what_if(number)


def prepared(session: Session, title: str) -> Unstarted:
    return unstarted(session, prep.find(session, title).draft)


def example(session: Session, game: str) -> Unstarted:
    """With nobody in it whom the campaign knows."""
    what = unstarted(session, scene_files.example(game))
    return replace(what, draft=casting.with_fresh_names(what.world, what.draft))


def offered(session: Session, system: System[Scene] | None = None) -> dict[str, str]:
    """What can be planned with, in any game or one: each label, by the name that `find` takes."""
    campaign, found = session.as_gm(), {}
    with campaign.reading() as world:
        world.documents(SCENES)  # far quicker than one by one
        for number in (n for n in scenes.numbers(world)[::-1] if not scenes.why_closed(world, n)):
            game = systems.find(scenes.scene_doc(world, number)["system"])
            if system in (None, game):
                title = titled(game, list(scenes.cast_called(world, number)))
                found[str(number)] = f"{number}. {title}"
    for kept in prep.everything(session):
        if system in (None, kept.draft.system):
            found[PREPARED + kept.title] = f"Prepared: {kept.title}"
    every = [system] if system else map(systems.find, systems.names())
    return found | {game.name: f"The example of {game.title}" for game in every}


def find(session: Session, name: str) -> Subject:
    """From a scene's number, a prepared scene's title, or a game's name for its example."""
    if name.isdecimal():
        return underway(session, int(name[:18]))
    if name.startswith(PREPARED):
        return prepared(session, name.removeprefix(PREPARED))
    return example(session, name)


def with_open_odds(session: Session, name: str) -> Scene:
    """A scene that is over has settled odds, so it is taken as it stood when play began."""
    what = find(session, name)
    system, scene = what.system, what.scene()
    if name.isdecimal() and system.turn(scene).outcome:
        past = session.as_gm().history(int(name), most=10**6)
        *_, scene = takewhile(lambda each: system.state(each) == system.state(past[0]), past)
    return scene


def to_try_rules_on(session: Session, system: System[Scene], name: str) -> Scene:
    """With no name, the example."""
    if name in ("", system.name):
        return scene_files.example(system.name).scene()
    if (scene := with_open_odds(session, name)).system != system.name:
        raise BadInput(f"That is no scene of {system.title}.")
    return scene


def adjustable(what: Subject, *, with_switches: bool = False) -> list[tuple[str, str]]:
    """The paths and labels of the fields to tune or sweep, the characters' main figures first."""
    scene, fixed = what.scene(), what.fixed if isinstance(what, Unstarted) else {}
    paths = values.adjustable(what.system, scene.model_dump(), fixed, scene, with_switches)
    words = PageWords(scene)
    return [(path, words.field(path)) for path in paths]


def around(what: Subject, path: str) -> str:
    """Values to sweep a number over, on both sides of its own. A switch needs none."""
    scene = what.scene()
    whole, spec = spec_at(type(scene), FieldPath.read(path))
    if spec.kind not in ("int", "float"):
        return ""
    now = value_at(type(scene), scene.model_dump(), whole)
    middle, step = round(now if isinstance(now, int | float) else spec.low or 0), 1
    if spec.kind == "int" and (spec.high or 0) >= 1000 and spec.low == 0:
        step = 5
    first, last = middle - REACH * step, middle + REACH * step
    first = first if spec.low is None else max(first, int(spec.low))
    last = last if spec.high is None else min(last, int(spec.high))
    return f"{first}..{last}:{step}"


def as_offer(what: Subject, changes: Changes) -> str:
    """A proposal's changes as text for a button to carry, with a digest of what they promise."""
    promised = what.scene(changes).model_dump_json(exclude={"calendar", "table"})
    digest = sha256(f"{promised} {what.world.document(CLOCK)}".encode()).hexdigest()[:16]
    return f"{digest} {json.dumps(as_json(changes))}"


def accepted(what: Subject, offer: str) -> Changes:
    """An offer's changes. Raises Conflict unless they still give the scene that was solved."""
    try:
        changes = from_json(json.loads(offer.partition(" ")[2]))
    except (ValueError, RecursionError, AttributeError):
        raise BadInput(values.DAMAGED) from None
    if as_offer(what, changes) != offer:
        raise Conflict(
            "The scene or someone in it has changed since that was worked out, so nothing was "
            "applied."
        )
    return changes


def apply_to_scene(session: Session, number: int, offer: str) -> play.Played:
    with session.as_gm().writing():
        what = underway(session, number)
        made = Set.of(bestiary.in_changes(what.system, accepted(what, offer)))
        played = play.move(session, number, made, how=play.How(plays_on=False))
    return play.Played.of(*played.entries, *play.play_on(session, number).entries)


def apply_to_prepared(session: Session, title: str, offer: str) -> play.Played:
    with session.as_gm().writing():
        what = prepared(session, title)
        draft = what.changed(accepted(what, offer)).draft
        return prep.keep(session, draft.prepared, draft, replaces=draft.prepared)
