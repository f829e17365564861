"""A scene and its house numbers as text that fits in a link."""

import base64
import json
import zlib
from collections.abc import Iterator

from vade.app.planning import subjects, tools
from vade.app.session import Session
from vade.campaign.secrets import secrecy
from vade.core.errors import BadInput, FileTooLarge, TooLarge
from vade.core.rulesets import Ruleset, given_in, with_only
from vade.core.scene import Scene
from vade.core.spreadsheets.text import LARGEST_TEXT
from vade.core.views.shapes import Card, Shape
from vade.inputs import scene_files
from vade.inputs.drafts import Draft, Running, system_of

LONGEST = 100_000  # characters, which every browser takes in an address
TOO_LONG = f"A link may hold {LONGEST:,} characters, and this scene needs more. Send it as a file."
DAMAGED = "This link is cut short or damaged. Ask for it again, and copy all of it."


def packed(session: Session, name: str, *, with_secrets: bool = False) -> str:
    """What `subjects.find` knows by this name. Its secrets are notes and aliased true names."""
    scene = subjects.with_open_odds(session, name)
    if not with_secrets:
        scene = secrecy.for_strangers(subjects.find(session, name).world, scene)
    values = scene.model_dump(mode="json", exclude_defaults=True, exclude={"table"})
    data = json.dumps(values, separators=(",", ":"), ensure_ascii=False).encode()
    text = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    if len(text) > LONGEST or len(data) > LARGEST_TEXT:
        raise TooLarge(TOO_LONG)
    return text


def unpacked(text: str) -> Draft:
    """It gives every house number and ruling, so that no campaign puts its own beneath them."""
    if len(text) > LONGEST:
        raise TooLarge(TOO_LONG)
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(f"{text}=="), LARGEST_TEXT + 1)
    except (ValueError, zlib.error):
        raise BadInput(DAMAGED) from None
    if len(data) > LARGEST_TEXT:
        raise FileTooLarge(LARGEST_TEXT)
    if not unpacker.eof:
        raise BadInput(DAMAGED)
    draft = scene_files.read_scene(data, "link.json")
    model = draft.system.scene
    ruleset = Ruleset.checked(model, given_in(model, draft.values))
    return Draft(draft.system, with_only(model, draft.values, ruleset.values))


def odds_and_cast(scene: Scene) -> Iterator[Shape]:
    yield from tools.Planner(Running(scene)).balance()
    yield from (x.item for x in system_of(scene).view(scene) if isinstance(x.item, Card))
