"""Fills an empty site from a backup: all of it, or nothing."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import Error, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from bakeoff.backups import layout
from bakeoff.backups.layout import Manifest
from bakeoff.domain import files
from bakeoff.errors import Invalid
from bakeoff.models import StoredFile, Task, User

_BATCH_BYTES = 4 << 20
# What the zip module and the parsers raise on bytes that are not what they should be.
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError)


def restore(stream: IO[bytes]) -> Manifest:
    """Leaves the tables as the backup's release had them, for the caller to migrate."""
    _require_empty()
    try:
        zipped = ZipFile(stream)
        manifest = _manifest(zipped)
        _verify(zipped, manifest)
    except _DAMAGE as error:
        reason = str(error).partition("\n")[0].strip("\"'") or "it ends too soon"
        message = f"This is not a Bakeoff backup, or it is damaged ({reason}). Use another copy."
        raise Invalid(message) from None
    with ExitStack() as undo:
        for digest in manifest.files:
            undo.enter_context(_stored(zipped, digest))
        try:
            _replace_tables(zipped, manifest)
        except (Error, ValueError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise Invalid(f"Nothing was restored, since the database refused: {reason}") from None
    return manifest


def _require_empty() -> None:
    if User.objects.exists() or Task.objects.exists():
        raise Invalid(
            "This site already has accounts or tasks, and nothing was changed. "
            "Restore into a new BAKEOFF_DATA_DIR or an empty database."
        )


def _manifest(zipped: ZipFile) -> Manifest:
    given = json.loads(zipped.read(layout.MANIFEST))
    newer = "This backup was made by a newer Bakeoff. Upgrade, then restore it."
    if given["format"] > layout.FORMAT:
        raise Invalid(newer)
    manifest = Manifest.model_validate(given)
    loader = MigrationLoader(None)
    if any(key not in loader.disk_migrations for key in manifest.migrations):
        raise Invalid(newer)
    return manifest


def _verify(zipped: ZipFile, manifest: Manifest) -> None:
    """Read everything once, before anything is written. Reading checks the zip's checksums."""
    for label, table in manifest.tables.items():
        with zipped.open(layout.table_member(label)) as member:
            if sum(1 for _line in member) != table.rows:
                raise ValueError(f"{label} does not have the {table.rows} rows that it had")
    for digest in manifest.files:
        with zipped.open(layout.file_member(digest)) as member:
            found = hashlib.sha256()
            while chunk := member.read(1 << 20):
                found.update(chunk)
        if found.hexdigest() != digest:
            raise ValueError(f"the file {digest} has changed")


@contextmanager
def _stored(zipped: ZipFile, digest: str) -> Iterator[None]:
    """Store a file, and take it away again if it was new and the block fails."""
    key, is_new = StoredFile(sha256=digest).key, False
    with suppress(Exception):  # If storage is down, storing says so.
        is_new = not default_storage.exists(key)
    with zipped.open(layout.file_member(digest)) as member:
        files.put_stream(key, member)
    try:
        yield
    except BaseException:
        if is_new:
            with suppress(Exception):
                default_storage.delete(key)
        raise


def _replace_tables(zipped: ZipFile, manifest: Manifest) -> None:
    # SQLite can change its tables inside a transaction only if checks were turned off before it.
    with connection.constraint_checks_disabled(), transaction.atomic():
        _drop_tables()
        models = _create_tables(manifest)
        if connection.vendor == "postgresql":
            # Adding a foreign key made its check immediate, but tables refer to each other.
            connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")
        for label, model in models.items():
            model._base_manager.all()._raw_delete(connection.alias)  # Migrations may add rows.
            with zipped.open(layout.table_member(label)) as member:
                _load(model, manifest.tables[label].columns, member)
        connection.check_constraints()
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
                cursor.execute(statement)


def _drop_tables() -> None:
    ours = connection.introspection.django_table_names(only_existing=True)
    names = [connection.ops.quote_name(name) for name in [*ours, "django_migrations"]]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            cursor.execute(f"LOCK TABLE {', '.join(names)}")
            names = [", ".join(names)]  # Tables that refer to each other must go together.
        _require_empty()  # Someone may have signed up while the files were stored.
        for name in names:
            cursor.execute(f"DROP TABLE {name}")


def _create_tables(manifest: Manifest) -> dict[str, type[Model]]:
    executor = MigrationExecutor(connection)
    if any(key not in executor.loader.graph.nodes for key in manifest.migrations):
        # They have been squashed since.
        executor.loader = MigrationLoader(connection, replace_migrations=False)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in whole if (step[0].app_label, step[0].name) in manifest.migrations]
    executor.migrate(manifest.migrations, plan)
    models = layout.models(executor.loader.project_state(manifest.migrations))
    if odd := models.keys() ^ manifest.tables.keys():
        raise Invalid(f"This backup is damaged ({min(odd)} is missing or unknown). Use another.")
    return models


def _load(model: type[Model], columns: list[str], lines: IO[bytes]) -> None:
    fields: dict[str, Any] = {field.attname: field for field in model._meta.concrete_fields}
    for field in fields.values():
        # These are the migrations' copies of the fields. Left on, they would stamp the present.
        field.auto_now = field.auto_now_add = False
    while batch := lines.readlines(_BATCH_BYTES):
        rows = (zip(columns, json.loads(line), strict=True) for line in batch)
        model._base_manager.bulk_create(
            (model(**{name: fields[name].to_python(value) for name, value in row}) for row in rows),
            batch_size=500,
        )
