"""The Chinese catalog matches the source, and pages use it. `make messages` updates it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import polib
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.world import GOLD, GOOD

ROOT = Path(__file__).parent.parent
CATALOG = Path("locale/zh_Hans/LC_MESSAGES/django.po")
CHINESE = {"Accept-Language": "zh-hans"}
# Fields of str.format with their specs, fields and escapes of templates, and tags.
MARKUP = re.compile(r"\{[^{}]*\}|[{}]|%\(\w+\)\w|%%|</?\w[^<>]*>")


@pytest.fixture(scope="module")
def catalog():
    return polib.pofile(ROOT / "bakeoff" / CATALOG)


def texts(entries):
    return {(each.msgctxt, each.msgid): each.msgstr_plural or each.msgstr for each in entries}


@pytest.mark.skipif(not shutil.which("xgettext"), reason="gettext's xgettext is not installed")
def test_the_catalog_holds_exactly_the_strings_of_the_source(catalog, tmp_path):
    unwanted = shutil.ignore_patterns("locale", "__pycache__")
    for folder in ("bakeoff", "scoring", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=unwanted)
    (tmp_path / "locale").mkdir()
    # Without settings, Django writes to the copy's own locale folder.
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    extract = ["makemessages", "--locale=zh_Hans", "--extension=py,html,txt,tex"]
    subprocess.run([sys.executable, "-m", "django", *extract], cwd=tmp_path, env=env, check=True)

    assert set(texts(catalog)) == set(texts(polib.pofile(tmp_path / CATALOG)))


def test_every_string_is_translated_and_none_is_fuzzy(catalog):
    assert [each.msgid for each in catalog if not each.translated()] == []


def test_translations_keep_their_placeholders_and_tags(catalog):
    changed = [
        (each.msgid, text)
        for each in catalog
        for text in each.msgstr_plural.values() or [each.msgstr]
        if sorted(MARKUP.findall(text)) != sorted(MARKUP.findall(each.msgid_plural or each.msgid))
    ]
    assert changed == []


def test_translations_for_templates_have_no_bare_percent_sign(catalog):
    for each in catalog:
        if "%(" in each.msgid:
            assert "%" not in re.sub(r"%\(\w+\)\w|%%", "", each.msgstr)


def test_the_compiled_catalog_equals_its_source(catalog):
    compiled = polib.mofile(str(ROOT / "bakeoff" / CATALOG.with_suffix(".mo")))
    assert texts(compiled) == texts(catalog)


def test_the_home_page_follows_the_browsers_language(world, client):
    page = client.get("/", headers=CHINESE).text
    assert '<html lang="zh-hans">' in page
    assert "排行榜" in page and "Leaderboards" not in page
    assert "排行榜" not in client.get("/", headers={"Accept-Language": "en"}).text


def test_a_board_is_in_chinese_down_to_its_kinds_metrics(world, client):
    world.submit(world.alice, GOOD)
    page = client.get(world.board().get_absolute_url(), headers=CHINESE).text
    for words in ("排行榜", "第 1 组", "基线", "未登录词召回率"):
        assert words in page


def test_the_scoring_library_refuses_an_upload_in_chinese(world, client):
    client.force_login(world.alice)
    form = {"phase": "test", "track": "closed", "corpus": "news", "affirm": "on"}
    file = SimpleUploadedFile("run.txt", GOLD.removesuffix("今天 下雨\n").encode())
    response = client.post(
        reverse("upload", args=[world.slug]), form | {"file": file}, headers=CHINESE
    )
    assert "文件在第 79 行后提前结束" in response.text
