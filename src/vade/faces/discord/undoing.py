"""Undo and redo. They take a GM or, in a duel, both players."""

from dataclasses import replace

from vade.campaign.entries import NO_SCENE, Entry
from vade.core.errors import IllegalMove
from vade.faces.discord.drawing import story
from vade.faces.discord.playing import EVERYONE, caption, with_card
from vade.faces.discord.replies import Control, Post, Reply, whisper
from vade.faces.discord.visit import Sitting, Visit
from vade.faces.screen import lines_of


def pressed(visit: Visit, control: Control) -> Reply:
    return take_back(visit, control.action, control)


def take_back(visit: Visit, kind: str, control: Control | None = None) -> Reply:
    """`kind` is undo or redo."""
    sitting = visit.sitting(control)
    if not sitting.seats.duel:
        visit.require_gm()
    elif asking := _consent(kind, sitting):
        return asking
    step = visit.campaign.undo if kind == "undo" else visit.campaign.redo
    entry = step(sitting.number, follows=sitting.position.head)
    target = sitting.position.waiting or _target(visit, entry)
    public = lines_of(target, sitting.position.players_see)
    done = _done(entry)
    news = story(caption(visit, done), public, kind == "undo") if public else None
    reply = with_card(visit.sitting(), news)
    return reply if news or reply.then else replace(reply, private=Post(f"{done}."))


def _consent(kind: str, sitting: Sitting) -> Reply | None:
    """None once the other player has asked for the same."""
    sitting.require_seat()
    position, asked, user = sitting.position, sitting.seats.asked, sitting.visit.caller.user
    if not (position.can_redo if kind == "redo" else position.can_undo or position.waiting):
        raise IllegalMove(f"There is no move to {kind}.")
    if asked and asked[:2] == (kind, position.head):
        return (
            whisper("You have asked. Now your opponent must agree.") if asked[2] == user else None
        )
    sitting.seats.asked = kind, position.head, user
    sitting.save()
    return with_card(sitting, story(caption(sitting.visit, f"asks to {kind}"), []))


def _target(visit: Visit, entry: Entry) -> Entry:
    return next(visit.campaign.store.entries(entry.scene, after=(entry.target or 1) - 1))


def _done(entry: Entry) -> str:
    done = {"cancel": "Cancelled", "undo": "Undone", "redo": "Redone"}[entry.kind]
    return f"{done}: {entry.verb.replace('_', ' ')}"


def outside(visit: Visit, kind: str) -> Reply:
    """Of what was done to the campaign itself: a character's edit, or an advance in no scene."""
    visit.require_gm()
    entry = (visit.campaign.undo if kind == "undo" else visit.campaign.redo)(NO_SCENE)
    if public := lines_of(_target(visit, entry), EVERYONE):
        return Reply(public=story(caption(visit, _done(entry)), public, kind == "undo"))
    return whisper(f"{_done(entry)}.")
