"""From models to documents and back."""

from typing import TypeVar

from pydantic import ValidationError

from vade import systems
from vade.campaign.journal import Doc
from vade.core.errors import BadInput, CampaignError
from vade.core.scene import Scene
from vade.core.schema.coerce import build
from vade.core.schema.fields import Model, specs
from vade.core.system import System

M = TypeVar("M", bound=Model)


def own_fields(model: type[Model], doc: Doc) -> Doc:
    known = specs(model)
    return {key: value for key, value in doc.items() if key in known and known[key].stored}


def restored(model: type[M], values: Doc) -> M:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise CampaignError(
            f"A stored value, {field}, does not fit the rules that are installed. Either it is "
            "from a newer vade or a house rule that has since changed, or the file is damaged."
        ) from None


def dumped(model: Model, at: str) -> Doc:
    """Checked again, so that play can never store what could not be opened."""
    doc = model.model_dump(mode="json")
    build(type(model), doc, at=at)
    return doc


def stored_system(name: object) -> System[Scene]:
    try:
        return systems.find(str(name))
    except BadInput:
        raise CampaignError(f"This campaign has a game, {name}, that is not installed.") from None
