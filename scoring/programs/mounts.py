"""What a program sees of this machine, as arguments for Bubblewrap. All of it is read-only."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from scoring.programs.environments import PYTHON, Environment

#: Where the built environment appears. Its real path would name the data folder.
BUILT = Path("/environment")

#: Not all of /usr, since sites and their secrets live in /usr/src, /usr/local/etc and the like.
_SYSTEM = [
    *(Path("/usr", name) for name in ("bin", "sbin", "lib", "lib64", "libexec", "share")),
    *(Path("/usr/local", name) for name in ("bin", "lib", "lib64", "share")),
    Path("/etc/alternatives"),
    Path("/etc/ld.so.cache"),
]
#: Links into /usr on most systems, and folders on the rest.
_TOP = [Path("/", name) for name in ("bin", "sbin", "lib", "lib64")]


def arguments(environment: Environment | None) -> list[str]:
    wanted = [*_SYSTEM, *(path for path in _TOP if not path.is_symlink()), *_python(PYTHON)]
    if environment and environment.named:
        wanted += [environment.named, *_behind(environment.named / "bin/python")]
    shown = _outermost([path for path in wanted if path.exists()])
    hidden = _outermost(
        [
            path / private.relative_to(path.resolve())
            for private in _private()
            for path in shown
            if path.resolve() in private.parents
        ]
    )
    # A Python may be kept inside the very folder that is hidden.
    again = [path for path in wanted if set(hidden) & set(path.parents) and path.exists()]
    steps: list[tuple[str | Path, ...]] = [
        *(("--symlink", path.readlink(), path) for path in _TOP if path.is_symlink()),
        *(("--ro-bind", path, path) for path in shown if path.resolve() != _data_folder()),
        *(("--tmpfs", path) for path in hidden),
        *(("--ro-bind", path, path) for path in _outermost(again)),
        *(("--remount-ro", path) for path in hidden),
        *([("--ro-bind", environment.built, BUILT)] if environment else []),
    ]
    return [str(word) for step in steps for word in step]


def _python(executable: Path) -> list[Path]:
    """Its prefix may be a home folder, so only what it needs to run is taken."""
    return [executable, executable.parent.parent / "lib", executable.parent.parent / "lib64"]


def _behind(link: Path) -> list[Path]:
    """The Python that a virtual environment was made from."""
    paths: list[Path] = []
    while link.is_symlink() and link.exists():
        target = Path(os.path.normpath(link.parent / link.readlink()))
        if target.parent != link.parent or paths:
            paths += _python(target)
        link = target
    return [path for path in paths if not any(map(path.is_relative_to, _TOP))]


def _data_folder() -> Path:
    named = os.environ.get("BAKEOFF_DATA_DIR", "").strip()
    return Path(named or platformdirs.user_data_dir("bakeoff")).expanduser().resolve()


def _private() -> list[Path]:
    """The site's own folders, wherever it was installed."""
    folders = [_data_folder()]
    source = Path(__file__).parents[2]
    if source.name not in ("site-packages", "dist-packages"):
        folders.append(source)
    if sys.prefix != sys.base_prefix:
        folders.append(Path(sys.prefix))
    with suppress(RuntimeError):
        folders.append(Path.home())
    with suppress(FileNotFoundError):
        folders.append(Path.cwd())
    return [folder.resolve() for folder in folders if os.path.isdir(folder)]  # noqa: PTH112


def _outermost(paths: list[Path]) -> list[Path]:
    return sorted(path for path in set(paths) if set(paths).isdisjoint(path.parents))
