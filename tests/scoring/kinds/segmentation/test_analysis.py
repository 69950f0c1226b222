import pickle

from hypothesis import given
from hypothesis import strategies as st

from tests.scoring.kinds.segmentation.samples import GOLD, RUN, TRAINING, each_form, file, prepared


def read(scorer, text):
    return scorer.validator.read(file(text))[0]


def views(run, gold=GOLD, **others):
    scorer = prepared(gold, **others)
    return {view.title: view for view in scorer.kind.analyse(read(scorer, run), scorer.gold)}


def marked(example):
    return {
        passage.label: "".join(f"[{s.text}]" if s.mark else s.text for s in passage.spans)
        for passage in example.passages
    }


def test_a_test_set_is_described():
    scorer = prepared(GOLD * 2, training=TRAINING)
    assert scorer.kind.describe(scorer.gold) == {
        "Sentences": 4,
        "Characters": 20,
        "Word tokens": 10,
        "Word types": 5,
        "Training word types": 5,
        "OOV rate": 0.4,
    }
    assert scorer.kind.describe(prepared().gold)["OOV rate"] is None


def test_each_missed_word_has_one_kind_of_error():
    gold = "我们 喜欢 北京\n今天 下雨\n研究 生命 起源\n"
    table = views("我们 喜 欢 北平\n今天下雨\n研究生 命 起源\n", gold)["Kinds of error"]
    assert table.rows == [
        ["Over-segmentation", 1, 1 / 6],
        ["Under-segmentation", 3, 3 / 6],
        ["Crossing", 1, 1 / 6],
        ["Changed text", 1, 1 / 6],
    ]


@given(st.lists(st.sampled_from(["", " "]), min_size=8, max_size=8), st.integers(0, 7), st.data())
def test_the_kinds_of_error_add_up_to_the_missed_words(breaks, at, data):
    characters = list("甲乙甲甲丙乙乙丁")
    characters[at] = data.draw(st.sampled_from(["", "甲", "戊", "甲 乙", characters[at]]))
    run, gold = "".join(map(str.__add__, characters, breaks)), "甲乙 甲 甲丙乙 乙丁"
    missed = 4 - prepared(gold).score(file(run)).metrics["correct"]
    assert sum(row[1] for row in views(run, gold)["Kinds of error"].rows) == missed


def test_recall_is_split_by_length_and_by_vocabulary():
    found = views("我 喜 欢 北京 中华人民共和国", "我 喜欢 北京 中华人民共和国", training=TRAINING)
    assert found["Recall by word length"].rows == [
        ["1", 1, 1, 1],
        ["2", 2, 1, 0.5],
        ["5 or more", 1, 1, 1],
    ]
    assert found["Recall by vocabulary"].rows == [
        ["In vocabulary", 1, 0, 0],
        ["Out of vocabulary", 3, 3, 1],
    ]


def test_the_most_missed_words_and_the_worst_sentences_come_first():
    run = RUN + "我 们 喜 欢 北京\n今天 下雨\n" + GOLD
    found = views(run, GOLD * 3, training=TRAINING)
    assert found["Most-missed words"].rows == [["喜欢", 2, 3, 1, "Yes"], ["我们", 1, 3, 3, "Yes"]]
    worst = found["Worst sentences"].items
    assert [example.label for example in worst] == ["Sentence 3", "Sentence 1"]
    assert marked(worst[1]) == {"Gold": "我们 [喜欢] 北京", "Run": "我们 [喜] [欢] 北京"}


def test_a_perfect_run_has_no_errors_to_show():
    assert list(views(GOLD)) == ["Kinds of error", "Recall by word length"]


def test_only_words_that_every_run_misses_in_the_same_place_are_listed():
    scorer = prepared()
    runs = [read(scorer, text) for text in (RUN, "我们喜欢 北京\n今天 下 雨")]
    [table] = scorer.kind.analyse_all(runs, scorer.gold)
    assert table.rows == [["喜欢", 1, 1, 1]]


def test_runs_are_shown_beside_the_gold_in_their_own_characters():
    scorer = prepared()
    runs = {"a": read(scorer, RUN), "b": read(scorer, "<unk> 喜欢 北京\n今天 下雨")}
    second, first = map(marked, scorer.kind.show([1, 0], runs, scorer.gold).items)
    assert set(second.values()) == {"今天 下雨"}
    assert first == {
        "Gold": "[我们] [喜欢] 北京",
        "a": "我们 [喜] [欢] 北京",
        "b": "[<unk>] 喜欢 北京",
    }


def test_views_of_an_enormous_line_are_small_and_show_its_error():
    filler = "今天 下雨 " * 20_000
    found = views(
        f"{filler}喜 欢 {filler}{'长' * 9999} 长", f"{filler}喜欢 {filler}{'长' * 10_000}"
    )
    assert len(repr(found)) < 5000
    assert "[喜] [欢]" in marked(found["Worst sentences"].items[0])["Run"]


def test_scoring_and_analysis_change_nothing_that_threads_share():
    scorer = prepared(training=TRAINING)
    run = read(scorer, "我们 喜欢\n今天下雨")
    before = pickle.dumps((scorer.gold, scorer.validator, run))
    scorer.score(file("我们 北京\n今天下雨"))
    scorer.score_parsed(run)
    scorer.reference_runs()
    scorer.kind.analyse(run, scorer.gold)
    scorer.kind.analyse_all([run], scorer.gold)
    assert pickle.dumps((scorer.gold, scorer.validator, run)) == before


@each_form
def test_sentence_numbers_are_lines_of_the_downloaded_input_and_every_view_says_so(form):
    scorer = prepared(form(GOLD))
    run = read(scorer, "\n\n\n我们 喜欢 北京\n\n今 天 下雨\n")
    *unnumbered, missed, worst = scorer.kind.analyse(run, scorer.gold)
    [missed_by_all] = scorer.kind.analyse_all([run], scorer.gold)
    compared = scorer.kind.show([1], {"a": run}, scorer.gold)

    assert scorer.dataset.input.decode().split("\n")[2 - 1] == "今天下雨"
    assert missed.rows == missed_by_all.rows == [["今天", 1, 1, 2]]
    assert [worst.items[0].label, compared.items[0].label] == ["Sentence 2"] * 2
    for view in (missed, worst, missed_by_all, compared):
        assert "blank lines do not count" in view.note
    assert "every run misses 1 " in missed_by_all.note
    assert not any("blank lines" in view.note for view in unnumbered)
