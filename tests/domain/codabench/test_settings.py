"""What each setting of competition.yaml becomes."""

from contextlib import suppress
from datetime import UTC, datetime

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from bakeoff.domain.setup.bundles import sources
from bakeoff.domain.setup.bundles.codabench import reading
from bakeoff.errors import Invalid
from tests.domain.codabench import bundles
from tests.domain.codabench.bundles import PROGRAM, read, report, under, version_1, version_2

KEY = "0b0e5f0c-1111-4222-8333-444455556666"


def columns(bundle, at=0):
    return bundle.task.subtasks[at].options["metrics"]


def rules(phase):
    return phase.results, phase.primary, phase.runs_total, phase.runs_per_day


def changed(*path, **settings):
    def edit(part):
        for step in path:
            part = part[step]
        part.update(settings)

    return version_2(edit)


def test_version_2():
    bundle = read(version_2())
    task = bundle.task
    assert (task.slug, task.registration, task.published) == ("yes-or-no-2027", "open", True)
    first, final = task.phases
    assert first.opens == datetime(2020, 1, 2, tzinfo=UTC)
    assert first.closes == datetime(2090, 1, 31, tzinfo=UTC)
    assert (final.opens, final.closes) == (datetime(2090, 2, 1, 12, 30, tzinfo=UTC), None)
    assert rules(first) == ("public", "best", 100, 5)
    assert rules(final) == ("organizers", "best", 2, None)
    assert [each.data["main"].gold for each in task.phases] == [["dev"], ["test"]]
    [corpus] = task.corpora
    assert corpus.description == "Development: Try things out."
    assert [
        (each["name"], each["higher_is_better"], each["digits"], each["computation"], each["of"])
        for each in columns(bundle)
    ] == [
        ("mean", True, 2, "avg", ["early", "late"]),
        ("early", True, 4, None, []),
        ("wrong", False, 2, None, []),
    ]
    assert task.subtasks[0].options.keys() == {"metrics", "seconds"}
    assert task.subtasks[0].options["seconds"] == 600
    assert bundle.samples == {("development", "main"): ["solution"]}
    for said in ("“image”", "run's page: “Late”", "significance groups until", "quota of 0"):
        assert said in report(bundle)


@pytest.mark.parametrize("version", ["", "version: 1\n", "version: 1.5\n"])
def test_version_1(version):
    bundle = read(version_1() | {"competition.yaml": version + bundles.VERSION_1})
    first, final = bundle.task.phases
    assert first.opens == datetime(2019, 1, 15, 17, 53, tzinfo=UTC)
    assert (first.closes, final.closes) == (datetime(2090, 3, 1, tzinfo=UTC), None)
    assert rules(first) == ("public", "latest", 999, 5)
    assert final.results == "organizers"
    assert len(bundle.task.subtasks) == 1  # Its two zips hold the same program.
    assert [(each["name"], each["digits"]) for each in columns(bundle)] == [
        ("early", 3),
        ("wrong", 0),
    ]
    [corpus] = bundle.task.corpora
    assert corpus.licence == "Research **only**."
    assert [each.file or each.url for each in corpus.attachments] == [
        "kit.zip",
        "https://example.org/train.tgz",
    ]
    [page] = bundle.task.pages
    assert (page.title, bundle.read(page.file).data) == ("Overview", b"# Yes or no\n\nAnswer them.")
    for said in ("but the first: “Others”", "the data set “Script”", "no solution"):
        assert said in report(bundle)


def old(edit):
    edit(settings := yaml.safe_load(bundles.VERSION_1))
    return read(version_1() | {"competition.yaml": yaml.safe_dump(settings)})


def test_phases_of_version_1_that_begin_together_run_side_by_side():
    def edit(given):
        given["phases"][3] = given["phases"][2] | {"phasenumber": 3}
        given["end_date"] = "4-1-2090"

    phases = old(edit).task.phases
    assert [each.slug for each in phases] == ["practice", "evaluation", "evaluation-2"]
    assert [each.closes.month for each in phases] == [3, 4, 4]


def test_the_children_of_a_parallel_phase_are_its_corpora():
    def edit(given):
        for phase in given["phases"].values():
            phase["parent_phasenumber"] = 0
        given["phases"][0] = {"phasenumber": 0, "label": "All", "is_parallel_parent": True}

    [phase] = old(edit).task.phases
    assert (list(phase.data), phase.results) == (["practice", "evaluation"], "organizers")


@pytest.mark.parametrize(("fields", "first"), [("early, late", "avg"), ("early, wrong", "early")])
def test_an_average_of_ranks_is_a_mean_only_where_the_scores_point_one_way(fields, first):
    def edit(given):
        listed = given["leaderboard"]["columns"]
        listed["late"]["leaderboard"] = listed["early"]["leaderboard"]
        listed["avg"] = {"rank": 0, "computed": {"operation": "Avg", "fields": fields}}

    bundle = old(edit)
    assert columns(bundle)[0]["name"] == first
    assert "ranks" in report(bundle)


def test_tasks_of_a_phase_are_corpora_and_programs_are_subtasks_with_their_own_columns():
    def edit(given):
        third = {"index": 2, "name": "Speed", "scoring_program": "timer", "reference_data": "dev"}
        given["tasks"].append(third)
        given["phases"][1] |= {"tasks": [0, 1, 2], "execution_time_limit": 10**6}
        given["leaderboards"][0]["columns"].append({"index": 4, "key": "pace"})

    bundle = read(version_2(edit) | under("timer", PROGRAM | {"score.py": "print('pace: 1')"}))
    corpora = {each.slug: each.subtask for each in bundle.task.corpora}
    assert corpora == {"practice": "scorer", "exam": "scorer", "speed": "speed"}
    assert [list(each.data) for each in bundle.task.phases] == [list(corpora), ["exam"]]
    assert [each["name"] for each in columns(bundle, 0)] == ["mean", "early", "wrong"]
    assert [each["name"] for each in columns(bundle, 1)] == ["pace"]
    assert "may take 21600 seconds" in report(bundle)


@pytest.mark.parametrize(
    "files",
    [
        changed("phases", 1, hide_score_output=True),
        changed("leaderboards", 0, hidden=True),
        changed("leaderboards", 0, columns=[{"key": "late", "hidden": True}]),
        version_2()
        | {
            "competition.yaml": bundles.VERSION_2.replace(
                "    name: Development", "    <<: [{hide_output: yes}, {hide_output: no}]"
            )
        },
    ],
)
def test_what_was_hidden_is_for_organizers(files):
    assert read(files).task.phases[0].results == "organizers"


def test_a_dump_repeats_tasks_and_spells_out_its_nulls():
    def edit(given):
        given["tasks"].insert(0, given["tasks"][0] | {"index": 9})
        given["phases"][1] |= {"max_submissions": None, "description": None, "solutions": [0]}
        given |= {"queue": None, "fact_sheet": None, "image": None}

    bundle = read(version_2(edit))
    assert rules(bundle.task.phases[0]) == ("public", "best", None, 5)
    assert "Left out" not in report(bundle)


def test_a_hidden_column_never_ranks():
    bundle = read(changed("leaderboards", 0, primary_index=1))
    assert [each["name"] for each in columns(bundle)] == ["early", "mean", "wrong"]
    assert "ranked by “Early”, since the primary column “Late”" in report(bundle)


def test_organizers_are_not_promised_a_hidden_column_that_nothing_computes():
    said = report(read(changed("leaderboards", 0, "columns", 2, hidden=True)))
    assert "on a run's page: “Late”." in said and "computed from others: “Mean”." in said


def test_a_phase_of_version_1_may_never_end():
    text = bundles.VERSION_1.replace("max_submissions: 999", "phase_never_ends: True")
    bundle = read(version_1() | {"competition.yaml": f"allow_teams: True\n{text}"})
    assert bundle.task.phases[0].closes is None
    assert "Left out: the settings" not in report(bundle)


def test_what_has_no_counterpart_is_named():
    bundle = read(changed(queue="q", forum_enabled=False))
    assert "the settings “image”, “queue”." in report(bundle)
    assert bundle.task.published


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (changed(terms="gone.md"), "Left out: the terms"),
        (changed("phases", 0, end="2020-01-01"), "“Final” does not end after it starts"),
        (version_2() | {"scorer/score.py": "print 'early: 1'"}, "probably Python 2"),
        (
            changed("tasks", 1, ingestion_program="in/", ingestion_only_during_scoring=True),
            "a task that can only run participants' code",
        ),
    ],
)
def test_it_stays_a_draft_only_for_a_reason_that_leads_the_report(files, reason):
    bundle = read(files)
    assert not bundle.task.published
    assert bundle.notes[0].startswith("Before you publish:")
    assert reason in bundle.notes[0]


def test_an_ingestion_program_does_not_rule_out_results():
    bundle = read(changed("tasks", 0, ingestion_program="in/"))
    assert bundle.task.published
    assert "Left out: the ingestion program “in/”" in report(bundle)


def test_a_program_may_need_no_reference_data():
    bundle = read(changed("tasks", 0, reference_data=None))
    [gold] = bundle.task.phases[0].data["main"].gold
    assert b"needs no reference data" in bundle.read(gold).data


def test_a_folder_stands_in_for_the_zip_that_would_be_made_of_it():
    bundle = read(changed("tasks", 0, reference_data="dev.zip"))
    assert bundle.task.phases[0].data["main"].gold == ["dev"]
    assert "“dev.zip” is not in the bundle, so “dev” is used" in report(bundle)


def only(**task):
    return version_2(
        lambda given: given.update(tasks=[{"index": 0} | task], phases=[{"tasks": [0]}])
    )


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 8)}]\n" for n in range(12)
)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (changed(version=3), "Its version is “3”"),
        (changed(title=None), "title: it is missing"),
        (changed("phases", 0, start="soon"), "phases.0.start: give a date"),
        (changed("phases", 0, start="3-8"), "phases.0.start: give a date"),
        (changed("phases", 0, tasks=[7]), "no task has that index"),
        (changed("tasks", 1, index=0), "the same index"),
        (changed("leaderboards", 0, columns=[]), "has no columns"),
        (changed("leaderboards", 0, "columns", 1, key="early"), "the same key"),
        (changed("tasks", 1, reference_data=KEY), "reference_data of “Exam”.*Codabench's or"),
        (changed("tasks", 1, reference_data="../test"), "lies outside"),
        (changed("tasks", 1, scoring_program="gone.zip"), "“gone.zip” is not in the bundle"),
        (changed("tasks", 1, scoring_program="kit"), "to give its command"),
        (only(key=KEY), "Codabench's or CodaLab's server"),
        (only(reference_data="dev"), "scoring_program of “Task 0”.*missing"),
        (only(scoring_program="scorer", ingestion_program="in"), "only run participants' code"),
        ({"competition.yaml": BOMB}, "too many values"),
        ({"competition.yaml": "a: &a [*a]"}, "too many values"),
        ({"competition.yaml": "title: a\n b: c"}, "Line 2 is not valid YAML"),
        ({"competition.yaml": "- title"}, "should be a list of settings"),
    ],
)
def test_a_refusal_gives_its_reason(files, reason):
    with pytest.raises(Invalid, match=reason):
        read(files)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_saved_on_windows_and_zipped_on_a_mac(encoding, tmp_path):
    files = version_2()
    for name in ("competition.yaml", "scorer/metadata.yaml", "terms.md"):
        files[name] = files[name].rstrip().replace("\n", "\r\n").encode(encoding)
    junk = {"__MACOSX/Bundle/._competition.yaml": "\0", "Bundle/dev/.DS_Store": "\0"}
    files = under("Bundle", files) | junk
    clean = read(version_2()).task
    clean.corpora[0].licence = "Research only."
    assert read(files).task == clean
    assert sources.from_path(bundles.written(tmp_path, files)).task == clean
    assert sources.from_path(tmp_path / "Bundle/competition.yaml").task == clean


VALUES = st.recursive(
    st.sampled_from([None, "", "x", "0", -1, 10**30, True, "2020-13-45", "1e9"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("label"), inner),
    max_leaves=3,
)


@given(st.data(), st.sampled_from([bundles.VERSION_1, bundles.VERSION_2]), VALUES)
def test_any_value_anywhere_is_read_or_refused(data, source, value):
    part = settings = yaml.safe_load(source)
    while True:
        key = data.draw(st.sampled_from(list(part if isinstance(part, dict) else range(len(part)))))
        if not (part[key] and isinstance(part[key], dict | list) and data.draw(st.integers(0, 4))):
            break
        part = part[key]
    part[key] = value
    with suppress(Invalid):
        assert reading.parse(yaml.safe_dump(settings), [].append).phases
