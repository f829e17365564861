"""The styles, scripts and icons, which a browser may keep for good."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

FOLDER = Path(__file__).parents[1] / "static"
ROOT = "/static/"
FOR_GOOD = "max-age=31536000, immutable"
TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


@cache
def version() -> str:
    """Changes whenever any of the files does."""
    files = sorted(FOLDER.rglob("*.*"))
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:10]


def address(name: str) -> str:
    """The version is a folder, so that the modules that a script imports have it too."""
    return f"{ROOT}{version()}/{name}"


class Static(StaticFiles):
    """With fixed content types. Windows' registry may call a script text, and then none loads."""

    def __init__(self) -> None:
        super().__init__(directory=FOLDER)

    async def get_response(self, path: str, scope: Scope) -> Response:
        asked = Path(path)
        is_versioned = asked.is_relative_to(version())
        file = asked.relative_to(version()) if is_versioned else asked
        response = await super().get_response(str(file), scope)
        if content_type := TYPES.get(file.suffix):
            response.headers["Content-Type"] = content_type
        if is_versioned:
            response.headers["Cache-Control"] = FOR_GOOD
        return response
