import logging
import runpy
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from bakeoff import settings
from bakeoff.logs import TextFormatter


def test_text_shows_fields_and_tracebacks_but_no_password_or_escape():
    try:
        raise OSError("redis://:hush@localhost is \x1b[2Jdown")
    except OSError:
        record = logging.LogRecord("bakeoff", logging.ERROR, "", 0, "a\nb", (), sys.exc_info())
    record.created, record.run = 61, 7
    first, *trace = TextFormatter().format(record).split("\n")
    assert first == "00:01:01 Error: a b (run: 7)"
    assert trace[-1] == "  OSError: redis://:***@localhost is  [2Jdown"


def test_text_can_be_forced_and_is_quiet_unless_a_level_is_set(monkeypatch):
    def chosen(form, level=""):
        monkeypatch.setenv("BAKEOFF_LOG_FORMAT", form)
        monkeypatch.setenv("BAKEOFF_LOG_LEVEL", level)
        made = runpy.run_path(settings.__file__)["LOGGING"]
        return made["handlers"]["stderr"]["formatter"], made["loggers"]["bakeoff"]["level"]

    assert chosen("Text") == ("text", "WARNING")
    assert chosen("text", "info") == ("text", "INFO")
    assert chosen("json") == ("json", "INFO")
    with pytest.raises(ImproperlyConfigured, match="BAKEOFF_LOG_FORMAT"):
        chosen("xml")
