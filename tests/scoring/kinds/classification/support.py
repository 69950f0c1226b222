"""Small test sets, all model-labelled."""

import io

from openpyxl import Workbook

import scoring
from scoring import File


def file(text, name="run.txt"):
    return File(name, text if isinstance(text, bytes) else text.encode())


def workbook(rows):
    book, saved = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def prepare(gold, *, input=None, training=None, fields=None, **options):
    return scoring.prepare(
        "classification", gold, input=input, training=training, fields=fields, options=options
    )


def labels(scorer, run):
    """Each item's labels as they were read, with commas between."""
    parsed, _warnings = scorer.validator.read(scorer.as_run(run))
    return [each["Label"] for each in scorer.validator.preview(parsed, len(parsed))]
