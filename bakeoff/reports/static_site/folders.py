"""Puts a static site into a folder of the user's, in place of an earlier one."""

import shutil
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from bakeoff.errors import Invalid

_LISTING = "contents.json"


class _Listing(BaseModel):
    """It tells a later copy which files are its to remove."""

    task: str
    files: list[str]


def files(folder: Path) -> dict[str, Path]:
    """By their names inside it."""
    found = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in found}


def sign(folder: Path, task: str) -> None:
    (folder / ".nojekyll").touch()  # Or GitHub Pages takes the Markdown exports for templates.
    listing = _Listing(task=task, files=list(files(folder)))
    (folder / _LISTING).write_text(listing.model_dump_json(indent=1))


def earlier(folder: Path, task: str) -> set[str]:
    """The files of this task's last copy. A folder that holds something else is refused."""
    if not folder.exists() or all(path.name.startswith(".") for path in folder.iterdir()):
        return set()
    with suppress(FileNotFoundError, ValidationError):
        listing = _Listing.model_validate_json((folder / _LISTING).read_bytes())
        if listing.task == task:
            return set(listing.files)
    raise Invalid(f"{folder} is not empty, and holds no archive of {task}. Name another folder.")


def install(copy: Path, folder: Path, task: str) -> None:
    """Files that the user has added stay. One that was cut short is mended by the next."""
    for name in earlier(folder, task) & files(folder).keys():
        (folder / name).unlink()
        with suppress(OSError):  # The first folder that is not empty.
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    for name, file in ({_LISTING: copy / _LISTING} | files(copy)).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / name)
