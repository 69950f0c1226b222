import gzip
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from scoring import File, InputError, prepare
from scoring.files import roles, single, unpack
from scoring.files.entries import read_entries

ROWS = [["id", "summary"], [2, '"Go," he said'], [1, "Rain fell\nRoads\tclosed"]]


def workbook(*sheets, name="run.xlsx"):
    book, stream = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet(f"Sheet {len(book.worksheets)}")
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return File(name, stream.getvalue())


def read(file):
    entries = read_entries(single(file), roles.RUN, pytest.fail)
    return entries.ids, [text for (text,) in entries.texts]


@pytest.mark.parametrize(
    "file",
    [
        workbook(ROWS),
        workbook(ROWS, name="run.csv"),
        workbook([], [["My run"], [], *ROWS, [], [None, None]]),
        workbook([[None, *row] for row in ROWS]),
        File("run.xlsx.gz", gzip.compress(workbook(ROWS).data)),
    ],
    ids=["plain", "misnamed", "titled", "indented", "compressed"],
)
def test_a_workbook_is_a_table_like_any_other(file):
    assert read(file) == (["2", "1"], [ROWS[1][1], ROWS[2][1]])


def test_a_workbook_serves_as_gold_and_as_a_segmentation():
    scorer = prepare("summarization", workbook(ROWS))
    assert scorer.score(workbook(ROWS)).metrics["rouge1_f"] == 1
    sentences = ["我们 喜欢 北京", "今天 下雨"]
    result = prepare("segmentation", sentences).score(workbook([[each] for each in sentences]))
    assert result.metrics["f"] == 1


def test_a_blank_cell_keeps_its_place_in_a_single_column():
    assert read(workbook([["summary"], ["a b"], [None], ["c d"]]))[1] == ["a b", "", "c d"]


def test_a_workbook_is_one_file_and_no_archive():
    assert unpack(workbook(ROWS))[0].name == "run.xlsx"


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (workbook(ROWS, ROWS), "several sheets with data: “Sheet 1”, “Sheet 2”"),
        (workbook([*ROWS, [3, "#NAME?"]]), "Row 4 holds Excel's error"),
        (workbook([*ROWS, [3, "a" * 40_000]]), "Row 4 .* cut off"),
        (workbook([list(range(1, 300))]), "over 256 columns"),
        (workbook([]), "empty"),
        (workbook([["a b c", "d e"], ["f g", "h i", "j k"]]), "no header row"),
        (workbook([["a b c", "d e"], ["f g", '"h" i']]), "no header row"),
        (File("run.xlsx", workbook(ROWS).data[:-30]), "damaged"),
    ],
    ids=range(8),
)
def test_a_workbook_that_has_lost_or_doubled_text_is_refused(file, message):
    with pytest.raises(InputError, match=message):
        read(file)


def test_a_workbook_is_held_to_the_limit_on_unpacking(monkeypatch):
    monkeypatch.setenv("BAKEOFF_MAX_UNPACKED_MB", "1")
    padded = io.BytesIO(workbook(ROWS).data)
    with zipfile.ZipFile(padded, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/image.png", bytes(2 << 20))
    sparse = workbook([list(range(1, 251)), *[["a"]] * 300])
    for file in (File("run.xlsx", padded.getvalue()), workbook([["a" * 30_000]] * 50), sparse):
        with pytest.raises(InputError, match="limit of 1 MiB"):
            single(file)


@settings(max_examples=25)
@given(st.lists(st.text('ab ,;"\t\n|字', max_size=8), min_size=1, max_size=4))
def test_whatever_text_is_in_the_cells_is_read_back(texts):
    texts = [f"x{text}x" for text in texts] + ['"x"']
    assert read(workbook([["id", "text"], *enumerate(texts)]))[1] == texts


def test_a_sentence_in_a_cell_keeps_its_own_quotation_marks():
    sentences = ['" 我们 喜欢 " 北京', "今天 下雨"]
    book = workbook([[each] for each in sentences])
    plain = prepare("segmentation", sentences, training=sentences)
    assert prepare("segmentation", book, training=book).dataset == plain.dataset
    assert plain.score(book).metrics["f"] == 1
