"""The form that changes a scene under way (T1). Play may go on while it is open."""

from vade.app.forms import values as form_values
from vade.app.forms.casting import name_of
from vade.app.forms.places import Place
from vade.app.forms.scene_form import SceneForm, crowds
from vade.app.forms.values import MOST_ROWS
from vade.app.playing import play
from vade.app.session import Session
from vade.campaign.people import casting, seating
from vade.campaign.scenes.what_if import Underway
from vade.core.moves import Set
from vade.core.schema.changes import Changes
from vade.core.schema.coerce import Raw, tidy
from vade.core.text import fold


class ChangedScene(SceneForm):
    def __init__(self, session: Session, number: int) -> None:
        self.number, self._scene = number, session.as_gm().what_if(number)
        system, whole = self._scene.system, self._scene.base.model_dump()
        # A crowd changes by its own moves, which keep what the form does not show.
        self.unlisted = {side: len(whole[side][MOST_ROWS:]) for side in crowds(system)}
        self._now = self._in_sight(whole)
        world, before = self._scene.world, self._in_sight(whole)
        super().__init__(session, world, system, self._in_sight(whole), before, underway=True)

    def _in_sight(self, values: Raw) -> Raw:
        crowded = {side: values[side][:MOST_ROWS] for side in self.unlisted}
        return tidy(self._scene.system.scene, values | crowded)

    def open(self) -> None:
        super().open()
        for side in self.system.sides:
            self.casting.places[side] = [Place(name=name_of(who)) for who in self._rows(side)]
        self._fill()

    def _catch_up(self) -> None:
        """Those who have come, gone or been replaced. Edits are then to the cast as it is now."""
        now = self._snapshot_of_cast(self._now)
        for side, places in self.casting.places.items():
            were, are = self._names(side, self.was), self._names(side, now)
            if were == are:
                continue
            if self.system.sides[side].is_list:
                gone = set(map(fold, were)) - set(map(fold, are))
                places[:] = [place for place in places if fold(place.name) not in gone]
                listed = {fold(name) for name in (*were, *(place.name for place in places))}
                places += [Place(name=name) for name in are if fold(name) not in listed]
            elif [places[0].name] == were:
                self.casting.recast(side, places[0], are[0])
            self.casting.news[side].append("Who is here has changed since this form was opened.")
            self.has_news = True
        sides = self.system.sides
        self.was = {k: x for k, x in self.was.items() if k.partition(".")[0] not in sides} | now

    def _names(self, side: str, snapshot: dict[str, str]) -> list[str]:
        rows = [f"{side}.{number}" for number in range(1, MOST_ROWS + 1)]
        return [snapshot[path] for at in (side, *rows) if (path := f"{at}.name") in snapshot]

    def _snapshot_of_cast(self, values: Raw) -> dict[str, str]:
        texts = form_values.snapshot(self.model, values, self.zone)
        return {path: x for path, x in texts.items() if path.partition(".")[0] in self.system.sides}

    def _usual_seating(self) -> dict[str, list[str]]:
        scene = self._scene.base
        cast = [(side, place.name or None) for side, _, place in self.casting.by_path()]
        cast += [
            (who.side, who.name) for x in self.unlisted for who in scene.characters(x)[MOST_ROWS:]
        ]
        stood = [(who.side, who.name) for who in scene.cast()]
        if set(cast) == set(stood):
            return {"players": list(scene.table.players), "reveal": list(scene.table.reveal)}
        replaced = {side for side, name in set(stood) - set(cast) if name}
        return {
            "players": seating.players(self._world, self.system, cast, scene),
            "reveal": [topic for topic in scene.table.reveal if topic not in replaced],
        }

    @property
    def changes(self) -> Changes:
        """What was edited. A newcomer's figures are set beside those that their name brings."""
        changes, places = super().changes, casting.by_path(self.system, self.values)
        names = [x for x in changes if str(x.path) in {f"{path}.name" for path in places}]
        if not names:
            return changes
        brought = casting.changed(self._world, self.system, self._scene.base.model_dump(), names)
        recast = tuple(str(each.path).removesuffix("name") for each in names)
        theirs = {
            path: text
            for path, text in self._snapshot_of_cast(self._in_sight(brought)).items()
            if path.startswith(recast) and path.removesuffix("name") not in recast
        }
        return form_values.changes(self.model, self.values, self.was | theirs, self.zone)

    def what_if(self) -> Underway:
        return self._scene.changed(self.changes)

    def save(self) -> play.Played:
        if not (changes := self.changes):
            return play.Played(self.number)
        return play.move(self._session, self.number, Set.of(changes))
