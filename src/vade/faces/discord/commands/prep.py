"""Scenes that are kept for later (T16). All of it is the GM's, and is answered in private."""

from dataclasses import replace

from discord.app_commands import Group, describe

from vade.app import prep
from vade.app.planning import subjects
from vade.app.reports import campaign_report
from vade.core.views.pieces import plain
from vade.core.views.shapes import Remark
from vade.core.views.visibility import Sight
from vade.faces.discord import slash
from vade.faces.discord.context import Context
from vade.faces.discord.messages import Post, Reply, private_reply, sendable
from vade.faces.discord.views.rendering import log_post, shapes_post
from vade.inputs import command_line, scene_files
from vade.inputs.drafts import Draft


def titles(context: Context) -> slash.Suggestions:
    return [(each.title, "") for each in prep.everything(context.session)]


group = Group(name="prep", description="GM: the scenes that are kept for later")


def of_one(about: str, workload: slash.Workload = slash.WRITE, **helps: str) -> slash.Decorator:
    """A command whose `title` says which prepared scene is meant."""
    command = slash.gm_command(about, workload, group=group)
    return lambda step: command(describe(title="Which", **helps)(slash.suggest(title=titles)(step)))


def keep(context: Context, title: str, draft: Draft, replaces: str = "") -> Reply:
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
    if not (listed := campaign_report.prepared(context.session)).rows:
        return private_reply(
            "No scene is prepared. Give `prepare` a title, in any command that starts one."
        )
    return Reply(private=shapes_post("For later", [listed]))


@of_one("show a prepared scene as it would begin", slash.READ)
def show(context: Context, title: str) -> Reply:
    return Reply(private=_shown(context, title))


@of_one("change a prepared scene", changes="PATH=VALUE, with spaces between", to="Another title")
def edit(context: Context, title: str, changes: str = "", to: str | None = None) -> Reply:
    kept = prep.find(context.session, title)
    draft = scene_files.overridden(kept.draft, command_line.read_changes(changes))
    return keep(context, to or kept.title, draft, replaces=kept.title)


@of_one("keep a copy of a prepared scene", to="The copy's title")
def copy(context: Context, title: str, to: str) -> Reply:
    return keep(context, to, prep.find(context.session, title).draft)


@of_one("a prepared scene as a scene file", slash.READ)
def save(context: Context, title: str) -> Reply:
    file = prep.as_file(context.session, prep.find(context.session, title))
    text = "`/load` reads this, and so does vade on your own computer."
    return Reply(private=Post(text, file=sendable(file)))


@of_one("delete a prepared scene")
def delete(context: Context, title: str) -> Reply:
    told = log_post("", prep.delete(context.session, title).told)
    return private_reply(f"{told.text}\n-# `/undo campaign:True` brings it back.")
