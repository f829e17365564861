"""Starting a scene, in view or hidden, or preparing it for later."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from discord.app_commands import Group, describe

from vade.app import people, prep, uploads
from vade.app.named_files import File
from vade.app.planning import subjects
from vade.app.playing import play, sequels
from vade.app.playing.play import Played
from vade.app.reports import campaign_report
from vade.app.screens.news import lines
from vade.core.errors import BadInput, Missing, located
from vade.core.scene import Scene
from vade.core.schema.changes import Change, Changes, as_changes
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import Spec, specs
from vade.core.system import System
from vade.core.text import listed
from vade.core.views.log import Line
from vade.core.views.pieces import plain
from vade.core.views.shapes import Remark
from vade.core.views.visibility import Sight
from vade.faces.discord import slash
from vade.faces.discord.commands.play import CHANNEL_FIRST, then_the_foe
from vade.faces.discord.context import ChannelScene, Context
from vade.faces.discord.controls import Control
from vade.faces.discord.games import every_game
from vade.faces.discord.messages import Modal, Post, Reply, private_reply, sendable
from vade.faces.discord.stored import SceneRecord
from vade.faces.discord.views import forms, news, panels
from vade.faces.discord.views.rendering import log_post, shapes_post
from vade.inputs import bestiary, scene_files, typed_lines
from vade.inputs.drafts import Draft

SETTINGS = "Any other fields, as PATH=VALUE with spaces between. See /rules paths:True"
HIDDEN = "Play it in private: the channel is told nothing until you reveal the scene"
PREPARE = "A title. The scene is kept under it for later, and does not start"
KNOWN_OR_NEW = "A new name, or a character whom the campaign knows"
UNLESS_KNOWN = "Leave it empty if their sheet has it already"
IS_HIDDEN = "Hidden: the channel is told nothing, and your commands here go to this scene"


class Opening(NamedTuple):
    """What any command that starts a scene may add. `prepare` is a title to keep it under."""

    settings: str = ""
    hidden: bool | None = None
    prepare: str | None = None


def opened(context: Context, played: Played, record: SceneRecord, heading: str) -> Reply:
    """Make a scene that has just started this channel's."""
    position, before = context.session.position(played.number), context.players_scene()
    here = context.host(position, record)
    news.tell(context, played, news.with_scene_left(heading, before, here))
    if not here.seat.gm:
        return Reply()
    # Such as what was read from a file for one of the GM's sides.
    public = lines(played.entries, position.players_see)
    secrets = [line for line in played.told if line not in public] + _date_reminder(context)
    private = log_post(IS_HIDDEN if position.hidden else panels.FOR_GMS, secrets)
    return then_the_foe(here, Reply(private if secrets else None, then=panels.step_for(here)))


def _date_reminder(context: Context) -> list[Line]:
    if play.date_is_given(context.session):
        return []
    stands = campaign_report.clock(context.session).value
    text = f"The campaign has no date yet, so it stands at {stands}. Give yours with /date."
    return [Line(text, "T8")]


def _start(context: Context, draft: Draft, opening: Opening, fresh_names: bool = False) -> Reply:
    hiding = [] if opening.hidden is None else [Change.set("table.hidden", opening.hidden)]
    draft = scene_files.overridden(draft, [*hiding, *typed_lines.read_changes(opening.settings)])
    if opening.prepare is not None:
        draft = play.with_fresh_names(context.session, draft) if fresh_names else draft
        return _keep(context, opening.prepare, draft)
    played = play.start(context.session, draft, CHANNEL_FIRST, fresh_names=fresh_names)
    return opened(context, played, SceneRecord(), news.caption(context, "a new scene"))


def from_options(
    context: Context,
    system: System[Scene],
    options: Changes,
    files: Mapping[str, File],
    opening: Opening,
) -> Reply:
    """Attached files override the bestiary, options override both, and settings everything."""
    entries = [change for change in options if change.path.steps[-1] == bestiary.KEY]
    changes, notes = uploads.read(system, files)
    blank: Raw = {side: {} for side, spec in system.sides.items() if not spec.is_list}
    draft = Draft(system, blank, notes).changed(entries)
    try:
        rest = [change for change in options if change not in entries]
        return _start(context, draft.changed(changes).changed(rest), opening)
    except Missing as error:
        hint = "Or name a character whom the campaign knows, or try /example."
        raise BadInput(f"{error.message} {hint}", field=error.field) from None


@slash.gm_command("start a game's example scene")
@describe(
    game="Which game",
    settings=SETTINGS,
    party="The example for a whole party, if the game has one",
    hidden=HIDDEN,
    prepare=PREPARE,
)
@slash.any_game
def example(
    context: Context,
    game: str,
    settings: str = "",
    party: bool = False,
    hidden: bool | None = None,
    prepare: str | None = None,
) -> Reply:
    draft = scene_files.example(game, party=party)
    return _start(context, draft, Opening(settings, hidden, prepare), fresh_names=True)


@slash.gm_command("start a scene from a file")
@describe(file="A scene (.toml or .json)", settings=SETTINGS, hidden=HIDDEN, prepare=PREPARE)
def load(
    context: Context,
    file: File,
    settings: str = "",
    hidden: bool | None = None,
    prepare: str | None = None,
) -> Reply:
    name = file.name.lower()
    takers = [
        f"/{game.name}"
        for game in every_game()
        if any(name.endswith(each.suffixes) for each in game.file_attachments)
    ]
    if (takers and not name.endswith(".json")) or name.endswith(".vade"):
        hint = f"Attach this one to {listed(takers, 'or')}." if takers else ""
        raise BadInput(f"A scene is a .toml or .json file. {hint}")
    with located(file.name):
        draft = scene_files.read_scene(file.data, file.name)
    return _start(context, replace(draft, origin=file.name), Opening(settings, hidden, prepare))


@slash.gm_command("start a scene that follows on from this one")
@describe(
    changes="Only what differs, as PATH=VALUE with spaces between", hidden=HIDDEN, prepare=PREPARE
)
def next_(
    context: Context, changes: str = "", hidden: bool | None = None, prepare: str | None = None
) -> Reply:
    here = context.gms_scene()
    given, notes = scene_files.with_files(here.system, typed_lines.read_changes(changes))
    draft = replace(play.follow_on(here.session, here.number, given), notes=notes)
    return _start(context, draft, Opening("", hidden, prepare))


def _sequel(here: ChannelScene, game: str) -> tuple[Draft, list[Spec]]:
    """A scene of another game that follows this one, and what it may still need, by path."""
    draft, fields = sequels.draft(here.session, here.number, game), []
    for side in (side for side in draft.system.sides.values() if not side.is_list):
        name = draft.values[side.key].get("name")
        if name and people.find(here.session, name).sheet(game, side.key):
            continue
        for key, spec in specs(side.role).items():
            if spec.required or (key == "name" and not name):
                help = "" if name else KNOWN_OR_NEW if key == "name" else UNLESS_KNOWN
                path, label = f"{side.key}.{key}", f"{name or side.label}: {spec.label}"
                fields.append(replace(spec, key=path, label=label, help=help, required=bool(name)))
    return draft, fields[: forms.MOST_INPUTS - 1]


@slash.action(slash.QUICK, "sequel")
def open_sequel(context: Context, control: Control) -> Reply:
    here = context.gms_scene(control, fresh=True)
    draft, fields = _sequel(here, control.arg)
    inputs = [
        *map(forms.input_for, fields),
        forms.text_input(forms.MORE, "Anything else", SETTINGS),
    ]
    return Reply(form=Modal(draft.system.title, here.control("onward", control.arg), inputs))


@slash.action(slash.WRITE, "onward")
def start_sequel(context: Context, control: Control) -> Reply:
    here = context.gms_scene(control, fresh=True)
    given = as_changes(forms.values(_sequel(here, control.arg)[1], control.given))
    draft = sequels.draft(here.session, here.number, control.arg, given)
    return _start(context, draft, Opening(str(control.given.get(forms.MORE, ""))))


# Scenes that are kept for later (T16)


def titles(context: Context) -> slash.Suggestions:
    return [(each.title, "") for each in prep.everything(context.session)]


group = Group(name="prep", description="GM: the scenes that are kept for later")


def _of_one(about: str, workload: slash.Workload = slash.WRITE, **helps: str) -> slash.Decorator:
    """A command whose `title` says which prepared scene is meant."""
    command = slash.gm_command(about, workload, group=group)
    return lambda step: command(describe(title="Which", **helps)(slash.suggest(title=titles)(step)))


def _keep(context: Context, title: str, draft: Draft, replaces: str = "") -> Reply:
    played = prep.keep(context.session, title, draft, replaces=replaces)
    return Reply(private=replace(_shown(context, title), text=log_post("", played.told).text))


def _shown(context: Context, title: str) -> Post:
    """As it would begin now, with what the GM should check."""
    kept = prep.find(context.session, title)
    unstarted = subjects.unstarted(context.session, kept.draft)
    shapes = plain(Sight(None).admit(unstarted.system.view(unstarted.scene())))
    checks = [*(note for _, note in kept.draft.notes), *unstarted.notices]
    return shapes_post(f"Prepared: {kept.title}", [*shapes, *map(Remark, checks)])


@slash.gm_command("list the prepared scenes", slash.READ, group=group)
def list_(context: Context) -> Reply:
    if not (grid := campaign_report.prepared(context.session)).rows:
        return private_reply(
            "No scene is prepared. Give `prepare` a title, in any command that starts one."
        )
    return Reply(private=shapes_post("For later", [grid]))


@_of_one("show a prepared scene as it would begin", slash.READ)
def show(context: Context, title: str) -> Reply:
    return Reply(private=_shown(context, title))


@_of_one("start a prepared scene in this channel", settings=SETTINGS, hidden=HIDDEN)
def start(context: Context, title: str, settings: str = "", hidden: bool | None = None) -> Reply:
    return _start(context, prep.find(context.session, title).draft, Opening(settings, hidden))


@_of_one("change a prepared scene", changes="PATH=VALUE, with spaces between", to="Another title")
def edit(context: Context, title: str, changes: str = "", to: str | None = None) -> Reply:
    kept = prep.find(context.session, title)
    draft = scene_files.overridden(kept.draft, typed_lines.read_changes(changes))
    return _keep(context, to or kept.title, draft, replaces=kept.title)


@_of_one("keep a copy of a prepared scene", to="The copy's title")
def copy(context: Context, title: str, to: str) -> Reply:
    return _keep(context, to, prep.find(context.session, title).draft)


@_of_one("a prepared scene as a scene file", slash.READ)
def save(context: Context, title: str) -> Reply:
    file = prep.as_file(context.session, prep.find(context.session, title))
    text = "`/load` reads this, and so does vade on your own computer."
    return Reply(private=Post(text, file=sendable(file)))


@_of_one("delete a prepared scene")
def delete(context: Context, title: str) -> Reply:
    told = log_post("", prep.delete(context.session, title).told)
    return private_reply(f"{told.text}\n-# `/undo campaign:True` brings it back.")
