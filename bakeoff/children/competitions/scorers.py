"""Reads a scoring program, without running it, for what it needs."""

import ast
import re
import sys
import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from bakeoff.children import on_disk
from bakeoff.children.on_disk import AnyFile
from scoring.programs import metadata
from scoring.programs.settings import Settings

#: Codabench has these folders, and a sandbox has not.
_ABSENT_FOLDERS = ("/app/input_data", "/app/data", "/app/shared", "/app/ingested_program")
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([\w., \t]*)", re.MULTILINE)
#: NumPy 1.24 removed these.
_OLD_NUMPY = re.compile(r"\b(?:np|numpy)\.(?:float|int|bool|object|str|complex|long|unicode)\b")
_PYTHON_2 = re.compile(r"\bpython2\b")


@dataclass(frozen=True)
class Survey:
    settings: Settings
    #: The modules that it imports, other than its own and the standard library's.
    modules: frozenset[str]
    #: Its own files that it runs, and that this Python cannot read.
    outdated: list[str]
    has_old_numpy: bool
    absent_folders: list[str]
    #: Those of the leaderboard's keys that it spells out.
    keys: frozenset[str]


def survey(file: AnyFile, keys: Collection[str]) -> Survey:
    tree, settings = metadata.read_program(on_disk.load(file), lambda _warning: None)
    sources = {path: data for path, data in tree.items() if path.endswith(".py")}
    # A shell script may start the Python.
    scripts = [data.decode("latin-1") for path, data in tree.items() if path.endswith(".sh")]
    command = "\n".join([settings.command, *scripts])
    used = _used(sources, command)
    imported = {name.partition(".")[0] for path in used for name in _imports(sources[path])}
    own = {name for path in sources for name in _names(path)}
    text = "\n".join([command, *(sources[path].decode(errors="replace") for path in used)])
    is_old = bool(_PYTHON_2.search(settings.command))
    return Survey(
        settings=settings,
        modules=frozenset(imported - own - sys.stdlib_module_names - {""}),
        outdated=[path for path in used if is_old or _parsed(sources[path]) is None],
        has_old_numpy=bool(_OLD_NUMPY.search(text)),
        absent_folders=[name for name in _ABSENT_FOLDERS if re.search(rf"{name}\b", text)],
        keys=frozenset(key for key in keys if re.search(rf"(?<!\w){re.escape(key)}(?!\w)", text)),
    )


def _used(sources: Mapping[str, bytes], command: str) -> list[str]:
    """The files that the command names, and all that those import or name in turn."""

    def named(text: str) -> list[str]:
        words = set(re.findall(r"[\w-]+\.py\b", text))
        return [path for path in sources if PurePosixPath(path).name in words]

    used = named(command) or list(sources)
    for source in used:  # It grows meanwhile.
        names = {part for name in _imports(sources[source]) for part in name.split(".")}
        reached = [path for path in sources if names & _names(path)]
        reached += named(sources[source].decode(errors="replace"))
        used += [path for path in dict.fromkeys(reached) if path not in used]
    return used


def _names(path: str) -> set[str]:
    """Those under which a file may be imported, wherever the program looks for modules."""
    return set(PurePosixPath(path).with_suffix("").parts) - {"__init__"}


def _imports(source: bytes) -> Iterator[str]:
    """Dotted names. A relative one begins with a dot."""
    if (module := _parsed(source)) is None:
        for origin, names in _IMPORT.findall(source.decode(errors="replace")):
            yield from [origin] if origin else re.findall(r"(?:^|,)\s*([\w.]+)", names)
        return
    for node in ast.walk(module):
        match node:
            case ast.Import(names=names):
                yield from (each.name for each in names)
            case ast.ImportFrom(module=origin, names=names, level=level):
                yield from (f"{'.' * level}{origin or ''}.{each.name}" for each in names)
            case ast.Call(
                func=ast.Name(id="__import__" | "import_module")
                | ast.Attribute(attr="import_module"),
                args=[ast.Constant(value=str(name)), *_],
            ):
                yield name


def _parsed(source: bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return None
