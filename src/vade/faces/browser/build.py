"""Writes the browser edition's files. It needs pip, Node.js and npm. `make site` runs it."""

import gzip
import json
import shutil
import subprocess
import sys
import tomllib
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from vade import systems
from vade.faces.web.rendering import templates
from vade.faces.web.server import static_files

PYODIDE = "314.0.8"
WHEELS = ["--python-version=3.14", "--ignore-requires-python", "--no-deps", "--only-binary=:all:"]
PLATFORMS = ("pyemscripten_2026_0_wasm32", "manylinux2014_x86_64")  # MarkupSafe needs no C part
HERE = Path(__file__).parent
OF_PYODIDE = ("pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
LARGE = (*OF_PYODIDE, "python_stdlib.zip", "first.pack", "later.pack")
UNUSED = shutil.ignore_patterns(
    *("__pycache__", "*.dist-info", "bin", "tests", "f2py", "cli", "discord", "page", "v1"),
    *("*.pyi", "*.pxd", "*.[cha]", "*-linux-gnu.so", "_trio.py", "mypy.py", "testclient.py"),
)
IN_NODE = """
const [from, ...folders] = process.argv.slice(1);
const env = { PYDANTIC_DISABLE_PLUGINS: "1", PYTHONDONTWRITEBYTECODE: "1" };
const pyodide = await (await import(from)).loadPyodide({ env });
["/app", "/cache", "/out"].forEach((path, at) => pyodide.mountNodeFS(path, folders[at]));
pyodide.runPython("import sys; sys.path.insert(0, '/app')");
await pyodide.runPythonAsync("from vade.faces.browser import packing; await packing.pack_all()")
  .then(() => process.exit(), (error) => (console.error(error.message), process.exit(1)));
"""


def fetched(cache: Path) -> Path:
    """The folder that has Pyodide and the wheels. They are downloaded once for each set of pins."""
    pins = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["dependency-groups"]["site"]
    folder = cache / sha256(f"{PYODIDE} {pins}".encode()).hexdigest()[:12]
    if not (folder / "node_modules/pyodide").exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--no-compile"]
        options = [*WHEELS, *(f"--platform={x}" for x in PLATFORMS), f"--target={folder}/wheels"]
        subprocess.run([*pip, *options, *pins], check=True)
        npm = [shutil.which("npm") or "npm", "install", "--silent", "--ignore-scripts"]
        subprocess.run([*npm, f"--prefix={folder}", f"pyodide@{PYODIDE}"], check=True)
    return folder


def _write_python(got: Path, assets: Path) -> None:
    pyodide = got / "node_modules/pyodide"
    with TemporaryDirectory() as app:
        shutil.copytree(got / "wheels", app, ignore=UNUSED, dirs_exist_ok=True)
        shutil.copytree(HERE.parents[1], Path(app, "vade"), ignore=UNUSED)
        node = ["node", "--input-type=module", "-e", IN_NODE, (pyodide / "pyodide.mjs").as_uri()]
        subprocess.run([*node, app, str(got.parent), str(assets)], check=True)
    shutil.copy(pyodide / "pyodide.mjs", assets / "pyodide.js")  # a name that every server knows
    for name in OF_PYODIDE:
        shutil.copy(pyodide / name, assets)
    licences = [f"Pyodide {PYODIDE}: Mozilla Public License 2.0, https://pyodide.org".encode()]
    for file in sorted((got / "wheels").glob("*.dist-info/**/LICEN[SC]E*")):
        licences += [str(file.relative_to(got / "wheels")).encode(), file.read_bytes()]
    (assets / "licences.txt").write_bytes(b"\n\n".join(licences))


def _first_screen(version: str, assets: Path) -> str:
    sheets = [assets / f"static/styles/{name}.css" for name in ("page", "gm", "forms")]
    return templates.from_string((HERE / "templates/first_screen.html").read_text("utf-8")).render(
        version=version,
        games=[systems.find(name) for name in systems.names() if systems.is_shipped(name)],
        styles="".join(file.read_text("utf-8") for file in [*sheets, assets / "shell.css"]),
        first_bytes=sum((assets / f"{name}.packed").stat().st_size for name in LARGE[:-1]),
    )


def build(site: Path, cache: Path) -> None:
    """All but three files go in a folder that is named for its contents, so versions never mix."""
    shutil.rmtree(site, ignore_errors=True)
    shutil.copytree(HERE / "page", assets := site / "new")
    shutil.copytree(static_files.FOLDER, assets / "static")
    _write_python(fetched(cache), assets)
    files = sorted(file for file in assets.rglob("*") if file.is_file())
    version = "v-" + sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
    for name in LARGE:
        data = gzip.compress((assets / name).read_bytes(), 7, mtime=0)
        (assets / name).rename(assets / f"{name}.packed").write_bytes(data)
    for folder in (site, assets):
        (folder / "index.html").write_text(_first_screen(version, assets), "utf-8")
    names = ["index.html", *(file.relative_to(assets).as_posix() for file in files)]
    heading = f'const VERSION = "{version}", FILES = {json.dumps(names)};\n'
    (site / "sw.js").write_text(heading + (assets / "sw.js").read_text("utf-8"), "utf-8")
    icon = {"src": f"{version}/icon.png", "sizes": "512x512", "type": "image/png"}
    manifest = {"name": "vade", "start_url": "./#/", "display": "standalone", "icons": [icon]}
    (site / "manifest.json").write_text(json.dumps(manifest | {"background_color": "#100d17"}))
    assets.rename(site / version)


if __name__ == "__main__":
    build(Path("site").absolute(), Path("build/site").absolute())
