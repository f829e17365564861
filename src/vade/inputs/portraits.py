"""A character's portrait. It is drawn afresh, so nothing else that the file held is kept."""

import base64
import binascii
import re
import struct
import warnings
from io import BytesIO
from typing import TYPE_CHECKING

from vade.core.errors import BadInput, FileTooLarge, TooLarge

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

LARGEST_FILE = 60_000_000
MOST_PIXELS = 200_000_000  # of a JPEG, which can be unpacked at an eighth of its size
MOST_UNPACKED = 55_000_000  # of any other picture, which must be unpacked whole
SIDE = 320  # pixels, at most, as it is kept
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF")
KINDS = "JPEG, PNG, WebP, AVIF or GIF"
MEDIA_TYPE = "image/webp"
TOO_MANY_PIXELS = (
    f"A portrait may have {MOST_PIXELS // 10**6} million pixels if it is a JPEG, "
    f"and otherwise {MOST_UNPACKED // 10**6} million."
)
NO_PICTURE = f"A portrait is a whole {KINDS} picture, and this is not."
_HEIC = re.compile(rb"....ftyp(....){0,8}he[iv]", re.DOTALL)  # among the brands in its header


def read(data: bytes) -> str:
    """The portrait as a campaign keeps it: a small image, in Base64."""
    if len(data) > LARGEST_FILE:
        raise FileTooLarge(LARGEST_FILE)
    if _HEIC.match(data):
        raise BadInput("This is a HEIC picture, which vade cannot read. Save it as a JPEG.")
    return base64.b64encode(redrawn(data)).decode()


def redrawn(data: bytes) -> bytes:
    """As a small WebP image. The browser edition has no Pillow, and puts a canvas in its place."""
    from PIL import Image  # slow to import

    # Pillow's own limit is lower, and its warnings of size or metadata are of no use to a GM.
    Image.MAX_IMAGE_PIXELS = MOST_PIXELS
    warnings.filterwarnings("ignore", module="PIL")
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as image:
            small = _upright(_shrunk(image))
    except Image.DecompressionBombError:
        raise TooLarge(TOO_MANY_PIXELS) from None
    except (OSError, ValueError, SyntaxError, RuntimeError):
        raise BadInput(NO_PICTURE) from None
    small.info.clear()
    small.save(kept := BytesIO(), "WEBP", quality=80)
    return kept.getvalue()


def _shrunk(image: "Picture") -> "Picture":
    pixels = image.width * image.height
    unpacks_small = image.draft("RGB", (SIDE, SIDE))
    if pixels > (MOST_PIXELS if unpacks_small else MOST_UNPACKED):
        raise TooLarge(TOO_MANY_PIXELS)
    if image.mode.startswith("I"):  # 16 bits of grey, which Pillow would clip to white
        image = image.point(lambda grey: grey / 256).convert("L")
    if image.mode not in ("RGB", "RGBA") or "transparency" in image.info:
        image = image.convert("RGBA")
    image.thumbnail((SIDE, SIDE))
    image.load()  # of one that is small already
    return image


def _upright(image: "Picture") -> "Picture":
    """Turned as its camera says. Damaged metadata is no reason to refuse a whole picture."""
    from PIL import ImageOps

    try:
        return ImageOps.exif_transpose(image)
    except (TypeError, ValueError, SyntaxError, struct.error):
        return image.copy()


def as_bytes(portrait: str) -> bytes:
    try:
        return base64.b64decode(portrait, validate=True)
    except (binascii.Error, ValueError):
        raise BadInput("The portrait is damaged.", field="portrait") from None
