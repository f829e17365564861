"""How an answer or a refusal speaks of fields: by path at a terminal, and by label on a page."""

from vade.core.errors import VadeError
from vade.core.odds_models import Lever
from vade.core.phrases import BY_LABEL, Phrase, SwitchOn, Wording
from vade.core.scene import Scene
from vade.core.schema.changes import FieldPath
from vade.core.schema.fields import Model, specs
from vade.core.schema.paths import label_at, spec_at
from vade.core.text import as_label


def in_full(error: VadeError, model: type[Model] | None = None, wording: Wording = BY_LABEL) -> str:
    """With the file and the field that it is about, for where no control stands for those."""
    # In a file, the field is to be found by its path.
    field = error.field if error.where else _path_in_words(error.field or "", model)
    if any(
        isinstance(x, SwitchOn) and x.path == error.field for x in Phrase.of(error.phrase).parts()
    ):
        field = ""  # its advice names it
    return ": ".join(part for part in (error.where, field, error.worded(wording)) if part)


def _path_in_words(path: str, model: type[Model] | None) -> str:
    """By the labels of the form's `model`, as far as it has them."""
    labels = []
    for step in filter(None, path.lstrip("_").split(".")):
        spec = specs(model).get(step) if model else None
        labels.append(spec.label if spec else as_label(step))
        model = spec.model if spec else model
    return ", ".join(labels)


class FieldWords:
    """The terminal's, which can be typed back."""

    def field(self, path: str) -> str:
        return path

    def value(self, path: str, value: object) -> str:
        return str(value).lower() if isinstance(value, bool) else str(value)

    def setting(self, path: str, value: object) -> str:
        return f"{path}={self.value(path, value)}"

    def lever(self, lever: Lever) -> str:
        return lever.label

    def refusal(self, error: VadeError) -> str:
        return ": ".join(filter(None, [error.field, error.message]))

    def for_others(self, whom: str) -> str:
        """How to plan for others than those whom the game picked. `whom` is the field."""
        return f"For others, name them in {whom}."


class PageWords(FieldWords):
    def __init__(self, scene: Scene) -> None:
        self._model, self._values = type(scene), scene.model_dump()

    def field(self, path: str) -> str:
        """Such as "Sister Agnes: EGO"."""
        whole, _ = spec_at(self._model, FieldPath.read(path))
        return label_at(self._model, whole, self._values)

    def value(self, path: str, value: object) -> str:
        if isinstance(value, bool):
            return "Yes" if value else "No"
        _, spec = spec_at(self._model, FieldPath.read(path))
        return spec.label_of(value) if spec.kind == "choice" else str(value)

    def setting(self, path: str, value: object) -> str:
        return f"{self.field(path)} = {self.value(path, value)}"

    def lever(self, lever: Lever) -> str:
        """A game words its own levers. A ruling's is made from its key."""
        ruling = next((each for each in lever.changes if each.path.head == "rulings"), None)
        return self.setting(str(ruling.path), ruling.value) if ruling else lever.label

    def refusal(self, error: VadeError) -> str:
        return error.worded(BY_LABEL)

    def for_others(self, whom: str) -> str:
        return "For others, tick them under Plan for."


BY_PATH = FieldWords()
