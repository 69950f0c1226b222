"""Makes a backup of a site that is in use."""

import hashlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.metadata import version
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from bakeoff import storage
from bakeoff.backups import layout
from bakeoff.errors import Invalid, Unavailable
from bakeoff.models import StoredFile

#: A larger file is an attachment, which is slow to compress and most likely packed already.
_COMPRESSED_BYTES = 256 << 20


def write(stream: IO[bytes]) -> list[str]:
    """Write the site as of one instant. Returns the keys of files that storage has lost."""
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        with _snapshot():
            started = timezone.now()
            loader = MigrationLoader(connection)
            applied = _applied(loader)
            models = layout.models(loader.project_state(applied))
            tables = {label: _write_table(zipped, label, each) for label, each in models.items()}
            stored = models["bakeoff.storedfile"]._base_manager
            sizes = dict(sorted(stored.values_list("sha256", "size").distinct()))
        # A file is stored before its row and never changes, so no snapshot is needed for these.
        lost = {digest for digest, size in sizes.items() if not _write_file(zipped, digest, size)}
        manifest = layout.Manifest(
            release=version("bakeoff"),
            created_at=started,
            migrations=applied,
            tables=tables,
            files=[digest for digest in sizes if digest not in lost],
        )
        zipped.writestr(layout.MANIFEST, manifest.model_dump_json(indent=1))
    return [StoredFile(sha256=digest).key for digest in sorted(lost)]


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that sees one state of the database and holds up no writer."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
                yield
        else:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take SQLite's one write lock.
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def _applied(loader: MigrationLoader) -> list[tuple[str, str]]:
    applied = sorted(key for key in loader.applied_migrations if key[0] in loader.migrated_apps)
    if not any(app == "bakeoff" for app, _name in applied):
        raise Invalid("There is no site to back up. Check BAKEOFF_DATA_DIR and DATABASE_URL.")
    if any(key not in loader.disk_migrations for key in applied):
        raise Invalid("This site was upgraded by a newer Bakeoff. Back it up with that release.")
    return [key for key in applied if key in loader.graph.nodes]


def _write_table(zipped: ZipFile, label: str, model: type[Model]) -> layout.TableListing:
    columns = [field.attname for field in model._meta.concrete_fields]
    rows, count = model._base_manager.order_by("pk").values_list(*columns), 0
    with zipped.open(layout.table_member(label), "w", force_zip64=True) as member:
        for row in rows.iterator(chunk_size=100):
            member.write(layout.encode(row))
            count += 1
    return layout.TableListing(columns=columns, rows=count)


def _write_file(zipped: ZipFile, digest: str, size: int) -> bool:
    """Whether it was there and unchanged. If not, the manifest will not list what was written."""
    name, found = layout.file_member(digest), hashlib.sha256()
    member = name if size <= _COMPRESSED_BYTES else ZipInfo(name)
    with suppress(FileNotFoundError), zipped.open(member, "w", force_zip64=True) as target:
        for block in _blocks(StoredFile(sha256=digest).key):
            found.update(block)
            target.write(block)
        return found.hexdigest() == digest
    return False


def _blocks(key: str) -> Iterator[bytes]:
    try:
        with closing(storage.open_stream(key)) as stream:
            while block := stream.read(1 << 20):
                yield block
    except FileNotFoundError:
        raise
    except Exception as error:  # Each backend has a family of errors of its own.
        raise Unavailable(f"No backup was made, since {key} could not be read: {error}") from None
