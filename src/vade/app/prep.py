"""Scenes that a campaign keeps for later (T16)."""

from vade.app.named_files import File, toml_file
from vade.app.playing.play import Played, outside
from vade.app.session import Session
from vade.campaign import rulesets
from vade.campaign.people import casting
from vade.campaign.people.persons import numbered
from vade.campaign.scenes.prepared import UNPREPARE, Prepared
from vade.core.scene import cast_by_path
from vade.core.schema.coerce import Raw
from vade.core.text import fold
from vade.inputs import to_toml
from vade.inputs.drafts import Draft

__all__ = ["Prepared"]


def everything(session: Session) -> list[Prepared]:
    return session.as_gm().prepared()


def find(session: Session, title: str) -> Prepared:
    return session.as_gm().prepared_as(title)


def keep(session: Session, title: str, draft: Draft, *, replaces: str = "") -> Played:
    """It takes the place only of the one that it `replaces`, if that is still there."""
    campaign = session.as_gm()
    with campaign.writing():
        is_there = fold(replaces) in (fold(each.title) for each in campaign.prepared())
        return Played.of(campaign.prepare(title, draft, replaces=replaces if is_there else ""))


def copy(session: Session, title: str) -> Played:
    """Under its title with the next free number."""
    with session.as_gm().writing():
        kept, taken = find(session, title), {fold(each.title) for each in everything(session)}
        return keep(session, numbered(kept.title, lambda x: fold(x) in taken), kept.draft)


def delete(session: Session, title: str) -> Played:
    return outside(session, UNPREPARE, {"title": title})


def as_file(session: Session, prepared: Prepared) -> File:
    """With what it takes from the campaign written out, so that it stands alone."""
    campaign, draft = session.as_gm(), prepared.draft
    preview = campaign.preview(draft)
    cast = cast_by_path(preview.scene())

    def in_full(side: str, path: str, given: Raw) -> Raw:
        return given | cast[path].model_dump(exclude_defaults=True)

    values = casting.each(draft.system, draft.values, in_full)
    values = rulesets.with_kept(preview.world, draft.system, values)
    zone = campaign.calendar().place.zone
    text = to_toml.as_toml(draft.system.scene, values, zone, {"system": draft.system.name})
    return toml_file(prepared.title, text)
