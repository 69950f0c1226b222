"""What a child does with an organizer's scoring program: reads it, and never runs it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bakeoff.children import on_disk
from bakeoff.children.on_disk import AnyFile, FileOnDisk
from scoring import File
from scoring.programs import metadata, trees


@dataclass(frozen=True)
class Read:
    packed: FileOnDisk
    #: The `Settings` that its own files give.
    options: dict[str, Any]
    notes: list[str]


def read(file: AnyFile, name: str, folder: Path) -> Read:
    notes: list[str] = []
    tree, settings = metadata.read_program(on_disk.load(file), notes.append)
    packed = on_disk.write(File(name, trees.pack(tree)), folder)
    return Read(packed, settings.model_dump(mode="json"), notes)


def check_run(file: AnyFile) -> None:
    trees.read_tree(on_disk.load(file))
