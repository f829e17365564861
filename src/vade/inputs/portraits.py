"""A character's portrait. It is drawn afresh, so nothing else that the file held is kept."""

import base64
import binascii
import struct
import warnings
from io import BytesIO
from typing import TYPE_CHECKING

from vade.core.errors import BadInput, FileTooLarge, TooLarge

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

LARGEST_FILE = 10_000_000
MOST_PIXELS = 50_000_000
SIDE = 320  # pixels, at most, as it is kept
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif")
MEDIA_TYPE = "image/webp"


def read(data: bytes) -> str:
    """The portrait as a campaign keeps it: a small WebP image, in Base64."""
    from PIL import Image  # slow to import

    if len(data) > LARGEST_FILE:
        raise FileTooLarge(LARGEST_FILE)
    too_large = TooLarge(f"A portrait may have at most {MOST_PIXELS // 10**6} million pixels.")
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            image.draft("RGB", (SIDE, SIDE))
            small = _upright(image)
            if small.mode.startswith("I"):  # 16 bits of grey, which Pillow would clip to white
                small = small.convert("I").point(lambda grey: grey / 256)
            small = small.convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise BadInput(
            "A portrait is a whole PNG, JPEG, WebP or GIF picture, and this is not."
        ) from None
    small.thumbnail((SIDE, SIDE))
    small.info.clear()
    small.save(kept := BytesIO(), "WEBP", quality=80)
    return base64.b64encode(kept.getvalue()).decode()


def _upright(image: "Picture") -> "Picture":
    """Turned as its camera says. Damaged metadata is no reason to refuse a whole picture."""
    from PIL import ImageOps

    image.load()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ImageOps.exif_transpose(image)
        except (TypeError, ValueError, SyntaxError, struct.error):
            return image


def as_bytes(portrait: str) -> bytes:
    try:
        return base64.b64decode(portrait, validate=True)
    except (binascii.Error, ValueError):
        raise BadInput("The portrait is damaged.", field="portrait") from None
