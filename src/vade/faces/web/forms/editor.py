"""The page of a form for a scene or a character: its buttons, its uploads, and its odds."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from starlette.responses import Response

from vade.app.forms.form import Form
from vade.app.forms.scene_form import SceneForm
from vade.app.forms.values import shown
from vade.app.planning import subjects, tools
from vade.app.workers.runner import gathered
from vade.core.attachments import Attachment
from vade.core.errors import BadFields, Missing, VadeError
from vade.core.phrases import Offer, Phrase
from vade.core.scene import Scene
from vade.core.views.shapes import Fact, Shape
from vade.core.views.visibility import TOPICS
from vade.faces.web.forms import form_values, tuning
from vade.faces.web.forms.fields import FormBuilder
from vade.faces.web.forms.uploads import FILE, PASTE, FileInput
from vade.faces.web.request import FormValues, PageRequest
from vade.inputs import bestiary
from vade.inputs.drafts import Running

TITLE, PICK, BESTIARY = "_title", "_pick.", "_bestiary."


class Save(NamedTuple):
    """A button that uses the form. `carry_out` leads to the next page."""

    label: str
    carry_out: Callable[[], Response]


def _offers(fault: VadeError | None) -> list[Offer]:
    parts = (x for each in (fault.faults if fault else ()) for x in Phrase.of(each.phrase).parts())
    return [part for part in parts if isinstance(part, Offer)]


@dataclass
class Editor:
    """Answers one request for such a form: opening it, changing it, or saving it.

    There may be a way to `prepare` its scene for later. `files` are the uploads, by the path that
    their fields go beside.
    """

    request: PageRequest
    form: Form
    title: str
    save: Save
    prepare: Save | None = None
    files: Mapping[str, Attachment] = field(default_factory=dict)
    context: Mapping[str, object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.scene = self.form if isinstance(self.form, SceneForm) else None
        self.file_inputs = [FileInput(path, each) for path, each in self.files.items()]
        self.tuned: list[tuning.Run] = []

    def open(self, fault: VadeError | None = None) -> Response:
        self.form.open()
        try:
            self._check(whole=False)
        except VadeError as error:
            fault = fault or error
        return self._page(fault)

    def answer(self) -> Response:
        if not self.request.posted:
            return self.open()
        action, _, path = self.request.text("do").partition(" ")
        rows, _, number = path.rpartition(".")
        removed = (rows + form_values.ROWS, number) if action == "remove" else None
        kept = [pair for pair in self.request.sent.multi_items() if pair != removed]
        form_values.send_back(self.form, FormValues(kept))
        save = {"save": self.save, "prepare": self.prepare}.get(action)
        try:
            self._act(action, path)
            if save or action == "tune" or any(each.fault for each in self.file_inputs):
                self._check(whole=bool(save) or action == "tune")
            if save and not self.form.has_news:
                return save.carry_out()
            if action == "tune" and self.scene:
                self._tune(self.scene)
        except VadeError as error:
            return self._page(error)
        return self._page(stopped=bool(save))

    def _act(self, action: str, path: str) -> None:
        form, scene = self.form, self.scene
        for side in form.system.sides if action == "fill" else ():
            # Reading drops a blank row, but the GM who has only typed a name is yet to fill it in.
            if len(self.request.sent.getlist(side + form_values.ROWS)) > len(form.values[side]):
                form.add_row(side)
        for each in self.file_inputs:
            each.load(self.request, form, ours=action == "ours" and path == each.path)
        for side in form.system.sides:
            name, entry = (self.request.text(kind + side) for kind in (PICK, BESTIARY))
            if scene and (name or entry):
                scene.pick(side, name, entry)
        if action == "add":
            form.add_row(path)
        elif scene and action == "use":
            scene.use_given(path)
        elif scene and action == "apply":
            self._apply(scene, path)
        elif action == "accept":
            form.put(path, "true")

    def _apply(self, scene: SceneForm, offer: str) -> None:
        for change in subjects.accepted(scene.what_if(), offer):
            scene.put(str(change.path), change.value)

    def _tune(self, scene: SceneForm) -> None:
        """A field that the GM chose is changed at once. Offers wait for their Apply."""
        what, path = scene.what_if(), self.request.text("_field")
        tool = partial(tuning.planner(what).tune, self.request.text("_chance"), path=path)
        self.tuned = tuning.asked(self.request, what, tool)
        if path and (offers := self.tuned[0].offers):
            proposal, offer = offers[0]
            self._apply(scene, offer)
            self.tuned[0] = tuning.Run([Fact(proposal.label, proposal.gives)], [])

    def _check(self, whole: bool) -> None:
        """Raise all the form's faults together. Only a form that should be `whole` has gaps."""
        faults = [file_input.fault for file_input in self.file_inputs if file_input.fault]
        found = self.form.faults()
        faults += [fault for fault in found if not isinstance(fault, Missing)]
        if whole:
            faults += [fault for fault in found if isinstance(fault, Missing)]
        if faults:
            raise BadFields(faults)

    def _page(self, fault: VadeError | None = None, stopped: bool = False) -> Response:
        form, scene = self.form, self.scene
        if not fault and scene and (dead := scene.dead()):
            fault = BadFields(dead)
        known = shown(form.model)
        if not scene:  # a character's own page, where their alias and notes belong
            known = [replace(spec, rare=False) if spec.shared else spec for spec in known]
        elif not scene.shows_calendar:
            known = [spec for spec in known if spec.key != "calendar"]
        offers = _offers(fault)  # each is a button at the top, in place of its tick box
        known = [spec for spec in known if spec.key not in (offer.path for offer in offers)]
        builder = self._builder(fault)
        fields = builder.group(known, form.values)
        controls = [kind + each.path for each in self.file_inputs for kind in (FILE, PASTE)]
        errors = {name: builder.error_at(name) for name in (*controls, "title")}
        return self.request.page(
            "editor.html",
            fault,
            editor=self,
            form=fields,
            errors=errors,
            unplaced=builder.unplaced,
            offers=offers,
            stopped=stopped,
            given=" ".join(builder.given),
            was=json.dumps(form.was),
            **(self._of_scene(scene) if scene else {}),
            **self.context,
        )

    def _builder(self, fault: VadeError | None) -> FormBuilder:
        form = self.form
        sides, listed = list(form.system.sides), form.values.get("table", {}).get("players", ())
        tickable = {
            "table.players": list(dict.fromkeys([*sides, *listed])),
            "table.real_dice": sides,
            "table.reveal": [*sides, *TOPICS],
        }
        places = {path: x for _, path, x in self.scene.casting.by_path()} if self.scene else {}
        return FormBuilder("f", fault, form.zone, tickable, places=places, ruleset=form.ruleset)

    def _made(self, scene: SceneForm) -> Scene:
        """Finding every fault takes longer than finding that there is none."""
        with suppress(VadeError):
            if not scene.dead():
                return scene.what_if().scene()
        self._check(whole=True)
        return scene.what_if().scene()

    def _of_scene(self, scene: SceneForm) -> dict[str, object]:
        odds: list[Shape] = []
        made, no_odds = None, None
        try:
            planner = tools.Planner(Running(made := self._made(scene)))
            odds = self.request.solve_form(partial(gathered, planner.balance))
        except VadeError as error:
            no_odds = error
        castable = [side for side in scene.system.sides if side not in scene.unlisted]
        entries = bestiary.entries(scene.system)
        return {
            "known": {side: scene.casting.offered(side) for side in castable},
            "bestiary": {side: [x for x in entries if x.side == side] for side in castable},
            "odds": odds,
            "numbers": scene.numbers(made),
            "stakes": tools.STAKES if tools.suits("best", scene.system) else "",
            "no_odds": no_odds,
            "goal": next(iter(tools.goals(scene.system).values())).label,
        }
