"""What participants are given of a competition, which is never its reference data."""

import gzip

import pytest

from bakeoff.web.tags import markdown
from tests.domain.codabench.bundles import DEV, TEST, members, read, report, version_2, zipped


def kit(bundle):
    attached = bundle.task.corpora[0].attachments
    return members(bundle.read(attached[0].file)) if attached else None


def page(bundle):
    return bundle.read(bundle.task.pages[0].file).data.decode()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("labels.txt", DEV),
        ("later.txt", TEST),
        ("windows.txt", TEST.rstrip().replace("\n", "\r\n").encode("utf-8-sig")),
        ("table.csv", TEST.replace("\t", ',"').replace("\n", '"\n').upper()),
        ("wide.txt", TEST.encode("utf-16")),
        ("all.tsv", f"id\tlabel\n{DEV}{TEST}"),
        ("labels.gz", gzip.compress(TEST.encode())),
        ("deep.zip", zipped({"more.zip": zipped({".ipynb_checkpoints/a.tsv": TEST})})),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_copy_of_any_phases_gold_is_taken_out(name, data):
    near = TEST.replace("\tyes", "\t?").replace("\tno", "\t?")
    bundle = read(version_2() | {f"kit/{name}": data, "kit/input.tsv": near, "kit/empty": ""})
    assert kit(bundle).keys() == {"README.md", "input.tsv", "empty"}
    assert f"holding a copy of reference data: “{name}”" in report(bundle)
    assert bundle.task.published


@pytest.mark.parametrize("header", ["", "ID,answer\n"])
def test_a_copy_is_known_without_the_golds_header(header):
    files = {"test/truth.tsv": f"id\tlabel\n{TEST}", "kit/copy.tsv": header + TEST}
    assert kit(read(version_2() | files)).keys() == {"README.md"}


@pytest.mark.parametrize("path, is_named", [("later.txt", True), ("kit", False), ("gone", False)])
def test_the_report_names_what_can_be_had_before_its_phase_opens(path, is_named):
    files = version_2(lambda given: given["phases"][0].update(starting_kit=path))
    said = report(read(files | {"later.txt": "The questions"}))
    assert ("download “Starting kit (Final)” before “Final” opens" in said) == is_named
    assert ("before “Final” opens" in said) == is_named


def test_empty_terms_and_an_empty_download_are_not_said_to_be_there():
    bundle = with_kit("kit.txt", **{"kit.txt": "", "terms.md": "\n"})
    assert kit(bundle) is None
    assert "“kit.txt”. It is empty" in report(bundle) and "licence" not in report(bundle)


def test_indented_html_after_plain_text_is_not_code():
    files = version_2(lambda given: given["pages"][0].update(file="a.html"))
    bundle = read(files | {"a.html": "We rank by:\n\n    <ul>\n      <li>F</li>\n    </ul>"})
    assert "<li>F</li>" in markdown(page(bundle))


def with_kit(path, **files):
    return read(version_2(lambda given: given["phases"][1].update(starting_kit=path)) | files)


def test_a_copy_among_a_zips_junk_is_taken_out():
    bundle = with_kit("k.zip", **{"k.zip": zipped({"a.txt": "a", ".git/truth": TEST})})
    assert kit(bundle) == {"a.txt": b"a"}


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("test", "It is a copy of reference data"),
        ("test/truth.tsv", "It is a copy of reference data"),
        ("cut.zip", "could not be checked for reference data"),
        (".", "is not in the bundle"),
        ("../kit", "lies outside"),
        ("0b0e5f0c-1111-4222-8333-444455556666", "CodaLab's server"),
    ],
)
def test_a_download_that_is_unsafe_or_absent_is_left_out(path, reason):
    bundle = with_kit(path, **{"cut.zip": zipped({"truth.tsv": TEST})[:-30]})
    assert kit(bundle) is None
    [note] = [each for each in bundle.notes if f"the download “{path}”" in each]
    assert reason in note


def test_archives_are_opened_only_so_deep():
    deep = b"x"
    for _level in range(7):
        deep = zipped({"in.zip": deep})
    assert "too deep" in report(with_kit("deep.zip", **{"deep.zip": deep}))


def test_the_gold_of_a_task_in_no_phase_is_secret_too():
    files = version_2(lambda given: given["phases"].pop(0)) | {"kit/later.txt": TEST}
    assert kit(read(files)).keys() == {"README.md"}


@pytest.mark.parametrize("is_available", [False, True])
def test_input_data_is_given_only_where_participants_could_download_it(is_available):
    def edit(given):
        given["tasks"][1]["input_data"] = "input"
        given["make_input_data_available"] = is_available

    bundle = read(version_2(edit) | {"input/questions.txt": "Why?", "input/truth.tsv": TEST})
    path = bundle.task.phases[1].data["main"].input
    assert (path and members(bundle.read(path))) == (
        {"questions.txt": b"Why?"} if is_available else None
    )
    assert ("Left out: the input data “input”" in report(bundle)) != is_available


@pytest.mark.parametrize("text", [TEST, f"Like so:\n\n<p>{TEST.replace(chr(10), '<br>')}</p>"])
def test_a_page_that_holds_gold_is_left_out(text):
    bundle = read(version_2() | {"overview.md": text})
    assert bundle.task.pages == []
    assert "the page “Overview”. It holds a copy of the reference data" in report(bundle)


def test_plain_markdown_is_untouched():
    assert page(read(version_2())) == version_2()["overview.md"]


def test_html_in_a_page_keeps_its_text_and_loses_what_could_run():
    text = """# 概要

<script>alert(1)</script><style>p {color: red}</style>
<center onclick="alert(2)">See <a href="https://example.org/">this</a>,
<a href="javascript:alert(3)">that</a> <b>and&nbsp;</b>&lt;b&gt;.</center><img src="a.png">

![Plot](plot.png) `<tag>`

<table><tr><td>Key</td><td>Use</td></tr><tr><td>f_1</td><td>Ranks</td></tr></table>
"""
    bundle = read(version_2() | {"overview.md": text})
    shown = markdown(page(bundle))
    for kept in ("<h2>概要", 'href="https://example.org/"', " &lt;b&gt;", "&lt;tag&gt;", "<td>f_1"):
        assert kept in shown
    for lost in ("alert", "color", "<img", "center"):
        assert lost not in shown
    assert "the image “plot.png”. “plot.png” is not in the bundle" in report(bundle)
