"""The house numbers and rulings that a campaign keeps for each game (T17)."""

from dataclasses import dataclass, field
from datetime import UTC

from vade.app.named_files import File, toml_file
from vade.app.playing import play
from vade.app.playing.play import Played
from vade.app.session import NO_SCENE, Session
from vade.campaign import rulesets
from vade.campaign.scenes import scenes
from vade.campaign.storage.world import World
from vade.core.errors import BadInput, IllegalMove, located
from vade.core.phrases import Phrase
from vade.core.rulesets import Ruleset, RuleValues, given_in, rule_fields, with_only
from vade.core.scene import Scene
from vade.core.schema.changes import Change, Changes, FieldPath
from vade.core.schema.paths import changed
from vade.core.system import System
from vade.core.text import fold, listed, nearest
from vade.inputs import scene_files, to_toml


@dataclass(frozen=True)
class Changed:
    """What was `played` outside any scene, what in each running one, and what to tell the GM."""

    played: Played
    in_scenes: list[Played] = field(default_factory=list)
    remarks: list[Phrase] = field(default_factory=list)


def of_campaign(session: Session, system: System[Scene]) -> Ruleset:
    """Any seat may know these."""
    with session.campaign.reading() as world:
        return rulesets.of_campaign(world, system)


def kept(session: Session, system: System[Scene]) -> RuleValues:
    """Those that differ from the source, even if a house rule would no longer take them."""
    with session.campaign.reading() as world:
        return rulesets.kept(world, system)


def running(session: Session, system: System[Scene]) -> list[int]:
    with session.as_gm().reading() as world:
        return _running(world, system)


def _running(world: World, system: System[Scene]) -> list[int]:
    theirs = (
        n for n in scenes.running(world) if scenes.scene_doc(world, n)["system"] == system.name
    )
    return [number for number in theirs if not scenes.why_closed(world, number)]


def behind(session: Session, system: System[Scene]) -> list[int]:
    """The running scenes that would change, if they were given the campaign's."""
    with session.as_gm().reading() as world:
        loaded = {number: scenes.load(world, number) for number in _running(world, system)}
        return [n for n, scene in loaded.items() if rulesets.catching_up(world, n, scene)]


def with_changes(system: System[Scene], values: RuleValues, changes: Changes) -> RuleValues:
    """Those that then differ from the source. A change may give its field's short name."""
    model = system.scene
    whole = [Change(_whole_path(model, each.path), each.value, each.how) for each in changes]
    given = given_in(model, changed(model, with_only(model, {}, values), whole))
    return Ruleset.checked(model, given).unusual


def _whole_path(model: type[Scene], written: FieldPath) -> FieldPath:
    """Such as `goal`, `house.goal` or `circumstances.circle`."""
    paths, ending = rule_fields(model), "." + ".".join(map(fold, written.steps))
    if path := next((each for each in paths if f".{fold(each)}".endswith(ending)), None):
        return FieldPath.read(path)
    hint = nearest(str(written), [each.partition(".")[2] for each in paths])
    raise BadInput(f"There is no such house number or ruling. {hint}", field=str(written)[:60])


def change(
    session: Session,
    system: System[Scene],
    changes: Changes,
    *,
    instead: RuleValues | None = None,
    in_running: bool = False,
) -> Changed:
    """Make the changes to the campaign's set or, `instead`, to another that takes its place."""
    campaign = session.as_gm()
    with campaign.writing():
        before = kept(session, system)
        after = with_changes(system, before if instead is None else instead, changes)
        args = {"system": system.name, "values": after}
        entries = [campaign.outside(rulesets.KEEP, args)] if after != before else []
        done = Changed(Played(NO_SCENE, entries))
        if in_running:
            _catch_up(session, system, done)
    for each in done.in_scenes:
        each.entries.extend(play.play_on(session, each.number).entries)
    return done


def _catch_up(session: Session, system: System[Scene], done: Changed) -> None:
    """A scene that cannot take them does not hold up the others."""
    for number in behind(session, system):
        try:
            done.in_scenes.append(Played.of(session.campaign.catch_up(number)))
        except (BadInput, IllegalMove) as refusal:
            done.remarks.append(Phrase("Scene {} is left as it was: {}", number, refusal.phrase))
    wanted, known = of_campaign(session, system).values, rule_fields(system.scene)
    with session.campaign.reading() as world:
        for number in _running(world, system):
            own = rulesets.own(world, number, scenes.load(world, number))
            if labels := [known[path].label for path in own if own[path] != wanted[path]]:
                done.remarks.append(Phrase("Scene {} keeps its own {}.", number, listed(labels)))


def as_file(system: System[Scene], values: RuleValues) -> File:
    """A scene file with nothing else in it."""
    model = system.scene
    text = to_toml.as_toml(model, with_only(model, {}, values), UTC, {"system": system.name})
    return toml_file(f"{system.title} house numbers", text)


def from_file(system: System[Scene], file: File) -> RuleValues:
    """The set that `as_file` wrote, or that any scene file has."""
    with located(file.name):
        draft = scene_files.read_scene(file.data, file.name)
        if draft.system is not system:
            raise BadInput(f"This file is for {draft.system.title}, and not {system.title}.")
        return Ruleset.checked(system.scene, given_in(system.scene, draft.values)).unusual
