"""The styles, scripts and icons, which a browser may keep for good."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

FOLDER = Path(__file__).parents[1] / "static"
ROOT = "/static/"
FOR_GOOD = "max-age=31536000, immutable"
# Not the computer's own: Windows' registry may call a script text, and then none loads.
TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_COMMENTS_AND_INDENTS = re.compile(rb"(?m)^ *(?:(?://.*|/\*[^*]*\*/)\r?\n)?")


@cache
def served() -> dict[str, bytes]:
    """By name, without what only a programmer reads."""
    return {
        file.relative_to(FOLDER).as_posix(): _COMMENTS_AND_INDENTS.sub(b"", file.read_bytes())
        for file in sorted(FOLDER.rglob("*"))
        if file.suffix in TYPES
    }


@cache
def version() -> str:
    """Changes whenever any of the files does."""
    return sha256(b"".join(served().values())).hexdigest()[:10]


def address(name: str) -> str:
    """The version is a folder, so that the modules that a script imports have it too."""
    return f"{ROOT}{version()}/{name}"


async def serve(request: Request) -> Response:
    asked = request.path_params["name"]
    if (name := asked.removeprefix(f"{version()}/")) not in served():
        raise HTTPException(404)
    headers = {} if name == asked else {"Cache-Control": FOR_GOOD}
    return Response(served()[name], headers=headers, media_type=TYPES[Path(name).suffix])
