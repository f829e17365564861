"""The form for a scene that is yet to start, and the ways to open one."""

from collections.abc import Mapping
from typing import Literal

from vade import systems
from vade.app import prep
from vade.app.forms.places import Place
from vade.app.forms.scene_form import SceneForm, crowds
from vade.app.forms.values import text
from vade.app.playing import play, sequels
from vade.app.session import Session
from vade.campaign import rulesets
from vade.campaign.people import casting, seating
from vade.campaign.scenes.prepared import version
from vade.campaign.scenes.what_if import Unstarted
from vade.core.errors import BadInput, Conflict
from vade.core.rulesets import RuleValues, given_in, rule_fields, with_only
from vade.core.scene import Scene
from vade.core.schema.coerce import Raw, tidy
from vade.core.text import fold
from vade.inputs.attachments import Notes
from vade.inputs.drafts import Draft

# Whose figures a form opens with: vade's own, a file's, or those that the GM prepared.
Source = Literal["vade", "file", "prepared"]
GONE = (
    "This prepared scene has been deleted, started or retitled elsewhere. "
    "You can keep what is here under a title, or start it."
)
CHANGED = (
    "This prepared scene has been saved elsewhere since you opened it. "
    "Press the button again to replace that one, or give another title to keep both."
)
OPENED, WARNED = "_opened", "_warned"  # in `was`: versions of the prepared scene
OWN_DATE = "The campaign has its own date and place, so the scene's are left out."


class NewScene(SceneForm):
    """It `asks_date` of a campaign that has none. It may follow on from a scene `before`.

    It `leads` with the side that its `title` is about, if there is one.
    """

    def __init__(
        self, session: Session, draft: Draft, source: Source = "vade", before: Scene | None = None
    ) -> None:
        world, self._opening = session.as_gm().documents(), draft
        values = casting.given(world, draft)
        super().__init__(session, world, draft.system, values, values if before else {})
        self._source, self._before = source, before
        self.asks_date, self.kept_as = not play.date_is_given(session), draft.prepared
        self.shows_calendar = self.asks_date
        self.remarks: list[str] = []
        self.title, self.leads = f"A new {draft.system.title.lower()}", ""
        self._version = version(world, self.kept_as)

    def open(self) -> None:
        self.notes = list(self._opening.notes)
        for side in self.system.sides:
            self.casting.places[side] = [self._place(side, who) for who in self._rows(side)]
        players = self._usual_seating()["players"]
        self.was = {"table.players": text(players), OPENED: self._version}
        self.values["table"] = {"players": players} | self.values.get("table", {})
        if self.asks_date:
            campaign = self._session.campaign
            now = (not campaign.latest() and self.system.first_date) or campaign.calendar().now
            self.values["calendar"] = {"now": now} | self.values.get("calendar", {})
        elif self.values.pop("calendar", None):
            self.remarks.append(OWN_DATE)
        self._show_campaigns_rules()
        self._fill()

    def receive(self, values: Raw, was: Mapping[str, object], notes: Notes) -> None:
        super().receive(values, was, notes)
        self._show_campaigns_rules()

    def _own_rules(self) -> RuleValues:
        """The house numbers and rulings that it was opened with, or that were typed (T17)."""
        model = self.system.scene
        opening, known = given_in(model, self._opening.values), rule_fields(model)
        return {
            path: value
            for path, value in given_in(model, self.values).items()
            if text(value) != self.was.get(path, text(known[path].default))
            or text(value) == text(opening.get(path))
        }

    def _show_campaigns_rules(self) -> None:
        model, kept = self.system.scene, rulesets.kept(self._world, self.system)
        self.values = with_only(model, self.values, kept | self._own_rules())
        self.was = {path: x for path, x in self.was.items() if path not in rule_fields(model)}
        self.was |= {path: text(value) for path, value in kept.items()}

    def _place(self, side: str, who: Raw) -> Place:
        if self._source == "file":
            return self._read_into(side, Place(), who)
        return self.casting.place_for(side, who, is_prepared=self._source == "prepared")

    def _usual_seating(self) -> dict[str, list[str]]:
        is_same_game = self._before and self._before.system == self.system.name
        return {"players": self._players(self._before if is_same_game else None)}

    def _players(self, before: Scene | None) -> list[str]:
        cast = [(side, place.name or None) for side, _, place in self.casting.by_path()]
        return seating.players(self._world, self.system, cast, before, follows_on=True)

    @property
    def draft(self) -> Draft:
        """All that the campaign would not fill in just so."""
        places = {path: place for _, path, place in self.casting.by_path()}

        def to_give(side: str, path: str, who: Raw) -> Raw:
            return self.casting.to_give(side, places[path], who)

        values = with_only(self.system.scene, self.values, self._own_rules())
        values = tidy(self.model, casting.each(self.system, values, to_give))
        if set(values["table"]["players"]) == set(self._players(None)):
            del values["table"]["players"]
        if not self.asks_date:
            values.pop("calendar", None)
        title = "" if self._is_stale else self.kept_as  # or starting would use up the newer one
        return Draft(self.system, values, self.notes, prepared=title, follows=self._opening.follows)

    @property
    def _is_stale(self) -> bool:
        return bool(self.kept_as) and self.was.get(OPENED) != self._version

    def what_if(self) -> Unstarted:
        return Unstarted(self._world, self.draft)

    def start(self) -> play.Played:
        session, draft = self._session, self.draft
        with session.campaign.writing():
            if session.campaign.latest() and (calendar := draft.values.pop("calendar", None)):
                play.set_date(session, calendar)  # which earlier scenes' dates must move with
            started = play.start(session, draft, play.How(plays_on=False))
        return play.Played.of(*started.entries, *play.play_on(session, started.number).entries)

    def keep(self, title: str) -> play.Played:
        """What was saved elsewhere meanwhile is replaced only once the GM has been told of it."""
        replaces = self.kept_as
        if self._is_stale and fold(title) != fold(replaces):
            replaces = ""
        elif self._is_stale and self.was.get(WARNED) != self._version:
            self.was[WARNED] = self._version
            raise Conflict(CHANGED, field="title")
        return prep.keep(self._session, title, self.draft, replaces=replaces)


def blank(session: Session, game: str) -> NewScene:
    system = systems.find(game)
    return NewScene(session, Draft(system, {side: [{}] for side in crowds(system)}))


def prepared(session: Session, title: str, game: str = "") -> NewScene:
    """A form that was open knows its `game`, and outlasts the scene that it was opened with."""
    try:
        draft = prep.find(session, title).draft
    except BadInput:
        if not game:
            raise
        form = blank(session, game)
        form.remarks.append(GONE)
    else:
        form = NewScene(session, draft, "prepared")
    form.title = f"Prepared: {form.kept_as or title}"
    return form


def following(session: Session, number: int, game: str = "") -> NewScene:
    """The next scene: one like this or, with a `game`, its sequel (T10)."""
    draft = sequels.draft(session, number, game) if game else play.follow_on(session, number, [])
    position = session.position(number)
    form = NewScene(session, draft, before=position.scene)
    form.title = f"Follow on from scene {number}"
    if game and (sequel := sequels.offered(position)):
        form.title = f"{form.system.title}: {sequel.holder.called}, who holds {sequel.host.called}"
        form.leads = next(side for side in form.system.sides if draft.values.get(side))
    return form
