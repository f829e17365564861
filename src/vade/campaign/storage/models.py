"""From models to documents and back."""

import sys
from typing import TypeVar

from pydantic import ValidationError

from vade import systems
from vade.campaign.storage.journal import Doc
from vade.core.errors import BadInput, CampaignError, RuleFault
from vade.core.phrases import Phrase, Text, typed_or
from vade.core.scene import Scene, Side
from vade.core.schema.coerce import build
from vade.core.schema.fields import Model, specs
from vade.core.system import System
from vade.core.views.visibility import GM_ONLY
from vade.house_rules import files

M = TypeVar("M", bound=Model)


def own_fields(model: type[Model], doc: Doc) -> Doc:
    known = specs(model)
    return {key: value for key, value in doc.items() if key in known and known[key].stored}


def restored(model: type[M], values: Doc) -> M:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        if not model.__module__.startswith("vade."):
            message = f"The house rule has changed, and a stored value, {field}, no longer fits it."
            raise _closed(message) from None
        raise CampaignError(
            f"A stored value, {field}, does not fit the rules that are installed. Either it is "
            "from a newer vade, or the file is damaged."
        ) from None


def dumped(model: Model, at: str) -> Doc:
    """Checked again, so that play can never store what could not be opened."""
    doc = model.model_dump(mode="json")
    build(type(model), doc, at=at)
    return own_fields(type(model), doc)


def stored_system(name: object) -> System[Scene]:
    try:
        return systems.find(str(name))
    except BadInput:
        if sys.platform == "emscripten":  # a browser has no folder to put it in
            raise _closed(f"The house rule {name} needs the installed vade.") from None
        missing = f"The house rule {name} is not installed. Put its file in {files.folder()}."
        kept = typed_or(
            f"If the campaign has its text, `vade campaign rule-file FILE {name}` shows it.",
            "If the campaign has its text, that is under Campaign: Switch, begin or restore.",
        )
        raise _closed(Phrase.of(missing, " ", kept)) from None


def stored_side(game: str, key: str) -> Side:
    sides = stored_system(game).sides
    if key not in sides and not systems.is_shipped(game):
        raise _closed(f"The house rule has changed, and no longer has the side {key}.")
    return sides[key]


def _closed(why: Text) -> RuleFault:
    return RuleFault(why, about=(GM_ONLY,), otherwise="This game's house rule is missing.")
