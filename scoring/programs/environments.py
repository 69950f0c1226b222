"""The Python and the packages that a program runs with.

Nothing of the organizer's runs here: uv is given names and versions only, takes wheels only, and
no environment's own Python is started once packages are in it.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import uv

from scoring.errors import InputError
from scoring.files.file import shortened
from scoring.language import gettext as _
from scoring.programs.requirements import checked
from scoring.programs.settings import Settings

#: The Python that the site's own virtual environment was made from.
PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"
#: The most for each step of a build: resolving, installing and compiling.
STEP_SECONDS = 900

#: How the operator reaches an index. The site's secrets are none of uv's business.
_PASSED_ON = re.compile(
    r"UV_(DEFAULT_INDEX|INDEX|INDEX_\w+|EXTRA_INDEX_URL|FIND_LINKS|OFFLINE|HTTP_\w+"
    r"|NATIVE_TLS|SYSTEM_CERTS|INSECURE_HOST|EXCLUDE_NEWER)"
    r"|SSL_(CERT_FILE|CERT_DIR|CLIENT_CERT)|(HTTPS?|ALL|NO)_PROXY|NETRC|HOME|PATH|SYSTEMROOT|TEMP",
    re.IGNORECASE,
)
_PIN = re.compile(r"^[\w.-]+==\S+", re.MULTILINE)
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


class Unbuildable(InputError):
    """The message is for organizers."""


@dataclass(frozen=True)
class Environment:
    #: A virtual environment, which has `python` and `python3`.
    built: Path
    #: What is in it, as name==version.
    packages: tuple[str, ...] = ()
    #: An operator's environment, whose commands come first.
    named: Path | None = None


def named() -> dict[str, Path]:
    """The operator's environments."""
    folder = os.environ.get("BAKEOFF_ENVIRONMENTS", "").strip()
    paths = sorted(Path(folder).expanduser().glob("[!.]*")) if folder else []
    return {path.name: path.resolve() for path in paths if path.is_dir()}


def provide(settings: Settings, folder: Path) -> Environment:
    """The environment for these settings, built under `folder` unless it is there already."""
    folder = folder.resolve()
    if settings.environment:
        prefix = _find(settings.environment)
        return Environment(_built((), folder), named=prefix)
    packages = settings.packages
    if packages is None:
        packages = _resolved(settings.requirements, folder) if settings.requirements else ()
    return Environment(_built(packages, folder), packages)


def _find(name: str) -> Path:
    if name in (known := named()):
        return known[name]
    message = _(
        "There is no environment “{name}” here. "
        "The operator provides them, in the folder that BAKEOFF_ENVIRONMENTS names."
    ).format(name=shortened(name))
    others = _("These exist: {names}.").format(names=", ".join(known)) if known else ""
    raise Unbuildable(f"{message} {others}".strip())


def _resolved(requirements: Sequence[str], folder: Path) -> tuple[str, ...]:
    def resolve(draft: _Draft) -> None:
        options = ("--no-build", "--python", PYTHON)
        listed = draft.uv("pip", "compile", "-", *options, given=_checked(requirements))
        draft.result.write_text("\n".join(_PIN.findall(listed)), "utf-8")

    return tuple(_once(folder / f"{_key(requirements)}.txt", resolve).read_text("utf-8").split())


def _built(packages: Sequence[str], folder: Path) -> Path:
    def build(draft: _Draft) -> None:
        given = _checked(packages)
        draft.uv("venv", "--relocatable", "--no-project", "--python", PYTHON, draft.result)
        for python in draft.result.glob("Scripts/python.exe"):  # Windows has no python3.
            shutil.copy(python, python.with_name("python3.exe"))
        if packages:
            options = ("--no-deps", "--no-build", "--no-compile-bytecode", "--link-mode=hardlink")
            draft.uv("pip", "install", "-r", "-", "--python", draft.result, *options, given=given)
            # uv would compile with the environment's own Python, which runs its .pth files.
            # As under pip, a file that does not compile is no reason to fail.
            draft.run(PYTHON, "-I", "-S", "-m", "compileall", "-qq", "-f", "-j2", draft.result)

    return _once(folder / _key(packages), build)


def _key(lines: Sequence[str]) -> str:
    text = "\n".join([str(PYTHON), sys.version, *sorted(lines)])
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def _checked(lines: Sequence[str]) -> str:
    """Settings can come from a task file, so this does not rely on whoever read them."""
    try:
        return "\n".join(map(checked, lines))
    except InputError as error:
        raise Unbuildable(str(error)) from None


def _config() -> tuple[str | Path, ...]:
    """The operator's own file. Left to itself, uv would also look in every folder above."""
    named = os.environ.get("UV_CONFIG_FILE")
    usual = [Path(platformdirs.user_config_dir("uv"), "uv.toml"), Path("/etc/uv/uv.toml")]
    found = [Path(named).resolve()] if named else list(filter(os.path.isfile, usual))
    return ("--config-file", found[0]) if found else ("--no-config",)


@dataclass(frozen=True)
class _Draft:
    """A folder to work in. Its commands hold the lock too, in case they outlive this process."""

    folder: Path
    lock: int

    @property
    def result(self) -> Path:
        return self.folder / "result"

    def uv(self, *words: str | Path, given: str = "") -> str:
        options = ("--quiet", "--color", "never", "--no-python-downloads", "--cache-dir", "cache")
        done = self.run(uv.find_uv_bin(), *options, *_config(), *words, given=given)
        if done.returncode:
            message = _("The program's packages could not be installed. Only wheels are used.")
            raise Unbuildable(f"{message}\n{_CREDENTIALS.sub('', done.stderr).strip()[-4000:]}")
        return done.stdout

    def run(self, *command: str | Path, given: str = "") -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                command,
                input=given,
                cwd=self.folder,
                env={k: v for k, v in os.environ.items() if v and _PASSED_ON.fullmatch(k)},
                pass_fds=() if sys.platform == "win32" else (self.lock,),
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=STEP_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise Unbuildable(_("Installing the program's packages took too long.")) from None


def _once(path: Path, make: Callable[[_Draft], None]) -> Path:
    """The path appears whole or not at all, and of those who want it at once, one makes it."""
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    for left in path.parent.glob("*.draft"):  # By a process that was killed.
        with suppress(BlockingIOError), _locked(left, wait=False):
            shutil.rmtree(left, ignore_errors=True)
    folder = path.with_name(f"{path.name}.draft")
    with _locked(folder, wait=True) as lock:
        if not path.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            try:
                make(draft := _Draft(folder, lock))
                draft.result.rename(path)
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    return path


@contextmanager
def _locked(draft: Path, *, wait: bool) -> Iterator[int]:
    with draft.with_suffix(".lock").open("ab") as file:
        with suppress(ImportError):  # Windows has no such lock.
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield file.fileno()
