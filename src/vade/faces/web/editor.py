"""The form for a scene or a character: its rows, its uploads, and the odds as it changes."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from starlette.responses import Response

from vade.app import plans
from vade.core.errors import BadFields, Missing, VadeError
from vade.core.features import Attachment
from vade.core.scene import Character, Scene
from vade.core.schema.changes import Changes
from vade.core.schema.coerce import Raw
from vade.core.schema.faults import faults_in
from vade.core.schema.fields import Model
from vade.core.system import System
from vade.core.text import fold
from vade.core.views.shapes import Shape
from vade.core.views.visibility import NOTES, ODDS
from vade.faces.web import forms
from vade.faces.web.fields import FormBuilder
from vade.faces.web.request import FormValues, PageRequest
from vade.faces.web.uploads import FILE, PASTE, FileInput
from vade.inputs.attachments import name_key
from vade.inputs.drafts import WhatIf
from vade.solver import goals

WAS, NOTED = "_was", "_notes"


@dataclass
class Editor:
    """Answers one request for such a form: opening it, changing it, or saving it.

    `save` gives the page to go to. `what_if` gives the scene that the form would make. `files` are
    the uploads, by the path that their fields go beside. A list in `fixed` keeps its rows. `was` is
    what the form showed when it was opened.
    """

    request: PageRequest
    system: System[Scene]
    model: type[Model]
    values: Raw
    title: str
    button: str
    save: Callable[["Editor"], str]
    what_if: Callable[["Editor"], WhatIf] | None = None
    files: Mapping[str, Attachment] = field(default_factory=dict)
    fixed: Sequence[str] = ()
    example: bool = False
    notes: list[tuple[str, str]] = field(default_factory=list)
    was: Mapping[str, str] = field(default_factory=dict)
    tuned: Sequence[Shape] = ()

    def __post_init__(self) -> None:
        self.file_inputs = [FileInput(path, attachment) for path, attachment in self.files.items()]

    @property
    def changes(self) -> Changes:
        return forms.changes(self.model, self.values, self.was)

    def answer(self) -> Response:
        if not self.request.posted:
            return self.open()
        action, _, path = self.request.text("do").partition(" ")
        self._read(path if action == "remove" else "")
        try:
            loaded = [self._pick_characters(), self._load_files()]
            if action == "add":
                self._add_row(path, {})
            if action in ("save", "tune") or any(
                file_input.fault for file_input in self.file_inputs
            ):
                self._check(whole=action in ("save", "tune"))
            if action == "save" and not any(loaded):  # what a file gave is seen before it is used
                return self.request.go(self.save(self))
            if action == "tune" and self.what_if:
                self._tune(self.what_if(self))
        except VadeError as error:
            return self._page(error)
        return self._page()

    def open(self) -> Response:
        self.was = forms.snapshot(
            self.model, self.values, self.request.campaign.calendar().place.zone
        )
        return self._page()

    def _read(self, without_row: str) -> None:
        rows, _, number = without_row.rpartition(".")
        pairs = self.request.sent.multi_items()
        sent = FormValues([pair for pair in pairs if pair != (rows + forms.ROWS, number)])
        self.values, self.was = forms.read(self.model, sent), forms.carried(sent, WAS, dict)
        noted = (each.partition(" ") for each in sent.getlist(NOTED))
        self.notes = [(side, note) for side, _, note in noted]

    def _add_row(self, path: str, row: Raw) -> None:
        """At the end, unless it would be out of sight there."""
        held, key = forms.holder(self.values, path)
        if isinstance(rows := held.get(key, []), list):
            held[key] = [*rows, row] if len(rows) < forms.MOST_ROWS else [row, *rows]

    def _tune(self, what: WhatIf) -> None:
        path = self.request.text("_field")
        wanted = goals.read_chance(self.request.text("_chance"))
        tuned, self.tuned = self.request.solve_plan(partial(plans.tune, what, path, wanted))
        for change in tuned.changes:
            held, key = forms.holder(self.values, str(change.path))
            held[key] = change.value

    def _known(self) -> dict[str, list[Character]]:
        """The campaign's living characters, for each side that one can be picked for."""
        members = self.request.campaign.members() if self.what_if else []
        ours = [m.character for m in members if m.system is self.system and not m.character.is_dead]
        sides = [side for side in self.system.sides if side not in self.fixed]
        return {side: [who for who in ours if who.side == side] for side in sides}

    def _pick_characters(self) -> bool:
        picked = [
            who
            for side, cast in self._known().items()
            for who in cast
            if fold(who.called) == fold(self.request.text(f"_pick.{side}"))
        ]
        for who in picked:
            record = who.model_dump()
            if self.system.sides[who.side].is_list:
                self._add_row(who.side, record)
            else:
                self.values[who.side] = record
                self._replace_notes(who.side, [])
        return bool(picked)

    def _load_files(self) -> bool:
        """Bring in files and pasted tables, and say whether there were any."""
        for file_input in self.file_inputs:
            file_input.load(self.request, self.values)
            if file_input.changed:
                self._replace_notes(file_input.side, file_input.notes)
        return any(file_input.notes for file_input in self.file_inputs)

    def _replace_notes(self, side: str, notes: Sequence[str]) -> None:
        """Replace what is noted about a side, now that its values have been replaced."""
        others = [(about, note) for about, note in self.notes if about != side]
        self.notes = others + [(side, note) for note in notes]

    def _check(self, whole: bool) -> None:
        """Raise all the form's faults together. Only a form that should be `whole` has gaps."""
        faults = [file_input.fault for file_input in self.file_inputs if file_input.fault]
        found = faults_in(self.model, self.values)
        faults += [fault for fault in found if not isinstance(fault, Missing)]
        if whole:
            faults += self._unfilled([fault for fault in found if isinstance(fault, Missing)])
        if faults:
            raise BadFields(faults)

    def _unfilled(self, gaps: list[Missing]) -> list[Missing]:
        """The gaps but for those of known characters, which their records will fill (T6)."""
        members = self.request.campaign.members() if gaps else []
        known = {fold(each.character.called) for each in members if each.system is self.system}
        holders = [forms.holder(self.values, gap.field or "")[0] for gap in gaps]
        return [gap for gap, who in zip(gaps, holders, strict=True) if name_key(who) not in known]

    def _odds(self) -> tuple[list[Shape], VadeError | None]:
        if not self.what_if:
            return [], None
        try:
            self._check(whole=True)
            scene = self.what_if(self).scene()
            return self.request.solve_form(partial(plans.balance, scene)), None
        except VadeError as error:
            return [], error

    def _page(self, fault: VadeError | None = None) -> Response:
        sides = list(self.system.sides)
        tickable = dict.fromkeys(["table.players", "table.real_dice"], sides)
        tickable["table.reveal"] = [*sides, ODDS, NOTES]
        builder = FormBuilder("f", fault, self.request.campaign.calendar().place.zone, tickable)
        form = builder.group(forms.shown(self.model), self.values)
        controls = [
            kind + file_input.path for file_input in self.file_inputs for kind in (FILE, PASTE)
        ]
        file_errors = {name: builder.error_at(name) for name in controls}
        shapes, no_odds = self._odds()
        return self.request.page(
            "editor.html",
            fault,
            editor=self,
            form=form,
            file_errors=file_errors,
            unplaced=builder.unplaced,
            given=" ".join(builder.given),
            was=json.dumps(self.was),
            known=self._known(),
            odds=shapes,
            no_odds=no_odds,
            goal=goals.goal_named(self.system).label,
            numbers=forms.numbers(self.model, self.values),
        )
