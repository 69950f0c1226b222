"""What is stored in one language is read in another, unless somebody typed it."""

import io
import json
import pickle
import zipfile

import yaml
from django.urls import reverse
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from bakeoff.domain.leaderboards import reading, release
from bakeoff.domain.setup import parts
from bakeoff.domain.setup.bundles import exporting, icwb2
from bakeoff.domain.teams import teams
from bakeoff.models import Submission, worded
from scoring.language import again, gettext, joined
from tests.api.calls import Caller
from tests.web.tabs import Tab, signed_in
from tests.world import GOLD, GOOD

CHINESE = {"Accept-Language": "zh-hans"}
CHANGED = GOLD.replace("喜欢", "喜爱", 1)
TRACKS = [{"slug": "closed", "kind": "closed"}, {"slug": "open", "kind": "open", "name": "Open"}]


def chinese():
    return translation.override("zh-hans")


def is_chinese(text):
    return "。" in text and " the " not in text


@given(st.text(), st.floats(allow_nan=False))
def test_a_message_survives_storage_whatever_fills_it(typed, score):
    def said():
        ranked = gettext("Ranked by “{name}”").format(name=typed, unused="the gold")
        scored = gettext(
            "The gold scores {score:.4f} on {metric} against itself, not a perfect score."
        )
        return joined("; ", [ranked, typed + scored.format(score=score, metric=gettext("Recall"))])

    with chinese():
        stored, expected = json.dumps(worded.pack([pickle.loads(pickle.dumps(said()))])), said()
    assert "unused" not in stored.replace(json.dumps(typed), "")
    [read] = worded.unpack(json.loads(stored))
    assert read == said() != expected
    assert read.startswith(f"Ranked by “{typed}”; {typed}The gold scores {score:.4f} on Recall")
    with chinese():
        assert again(read) == expected


def test_a_plugins_message_is_filled_as_any_string_is():
    source, values = "{{{a}}} {a!r} {b:.{digits}f} {c[0]}", {"a": "{b}", "b": 0.25, "c": "x"}
    filled = gettext(source).format(**values, digits=3)
    assert worded.unpack(worded.pack(filled)) == source.format(**values, digits=3)


def test_a_message_that_is_translated_twice_still_follows_its_reader():
    stored = worded.pack(gettext(gettext("Line {line}").format(line=3)))
    with chinese():
        assert worded.unpack(stored) == "第 3 行"


def test_typed_text_is_never_taken_for_a_message():
    forged = worded.pack(gettext("Test"))
    with chinese():
        assert worded.unpack(worded.pack(["Test", forged])) == ["Test", forged[1:]]


def test_default_names_are_translated_and_typed_ones_are_not_even_once_frozen(cast):
    cast.start(tracks=TRACKS)
    with chinese():
        cast.submit(cast.alice, GOOD)
        cast.close()
        cast.freeze()
        parts.save_part(cast.viewer(), cast.board().track, name="Restricted")
        assert [str(cast.board(x)) for x in ("closed", "open")] == [
            "测试 · 封闭 · News",
            "测试 · Open · News",
        ]
    assert str(cast.board()) == "Test · Closed · News"
    assert cast.board().track.name == "Restricted"


def test_a_form_that_sends_a_default_name_back_does_not_make_it_typed(world):
    with chinese():
        parts.save_part(world.viewer(), world.board().track, name="封闭", rules="None.")
    assert world.board().track.name == "Closed"
    assert world.task.events.first().note == "Rules: – → None."


def test_a_form_is_not_stale_because_another_tab_has_changed_the_language(world):
    client = signed_in(world.organizer)
    tab = Tab(client, f"/tasks/cws/manage/setup/tracks/{world.board().track.pk}/")
    client.post(reverse("set_language"), {"language": "zh-hans"})
    assert "已保存" in tab.send(rules="None.").text
    with chinese():
        assert (world.board().track.name, world.board().track.rules) == ("封闭", "None.")


def test_a_bundle_is_the_same_in_any_language_and_keeps_defaults_apart(cast):
    cast.start(tracks=TRACKS)
    with chinese():
        bundle = exporting.bundle(cast.task)
    assert bundle.data == exporting.bundle(cast.task).data
    task = yaml.safe_load(zipfile.ZipFile(io.BytesIO(bundle.data)).read("task.yaml"))
    assert [each["name"] for each in task["tracks"]] == ["", "Open"]


def test_the_2005_release_is_worded_for_each_reader():
    task = icwb2.recognise(["testing/pku_test.utf8"]).task.model_dump()
    with chinese():
        assert again(task["title"]) == "SIGHAN 2005 中文分词"
        assert again(task["corpora"][3]["licence"]).startswith("本数据来自北京大学")
        assert is_chinese(again(task["tracks"][0]["rules"]))


def test_a_warning_is_in_its_readers_language_and_not_its_uploaders(world):
    with chinese():
        run = world.submit(world.alice, CHANGED)
    client, caller = signed_in(world.alice), Caller(world.alice)
    english, translated = (
        caller.get(f"submissions/{run.pk}", each).json()["warnings"] for each in ({}, CHINESE)
    )
    assert english and not any(map(is_chinese, english))
    assert all(map(is_chinese, translated))
    assert translated[0] in client.get(run.get_absolute_url(), headers=CHINESE).text


def test_a_warning_that_is_plain_text_shows_as_it_was_stored(world):
    run = world.submit(world.alice, GOOD)
    Submission.objects.update(warnings=["Mind {this}.", "请注意。"])
    page = signed_in(world.alice).get(run.get_absolute_url(), headers=CHINESE).text
    assert "Mind {this}." in page and "请注意。" in page


def test_notes_on_data_a_bars_reason_and_the_log_follow_their_reader(world):
    run, corpus = world.submit(world.alice, GOOD), world.board().corpus
    with chinese():
        assert all(map(is_chinese, world.board().test_set.version.notes))
        teams.decide(world.viewer(), world.alpha, status="waiting", barred_from=[corpus])
        assert world.task.events.first().note.startswith("状态: 已通过 → 待审核; ")
    assert world.fresh(run).reason == "This team is barred from News."
    assert world.task.events.first().note == (
        "Status: Approved → Waiting for approval; Barred from News. Runs disqualified: 1"
    )


def test_an_alias_has_one_code_in_every_language(world):
    world.submit(world.alice, GOOD)
    release.release(world.viewer(), world.phase, anonymous=True)

    def alias():
        rows = reading.leaderboard(world.viewer(world.bob), world.board())["rows"]
        return next(row["team"] for row in rows if row["role"] == "run").split()

    word, code = alias()
    with chinese():
        assert (word, alias()) == ("Team", ["队伍", code])
