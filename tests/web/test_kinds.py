"""What the newer kinds need of a site: metrics that follow options, and sparse statistics."""

import pytest

from bakeoff.domain.evaluation import vectors
from bakeoff.domain.setup import parts, test_sets
from bakeoff.errors import Invalid
from bakeoff.models import Corpus
from scoring import File
from tests.api.calls import BOARD, Caller, answer
from tests.web.tabs import Tab, signed_in, words

NEWS = [{"slug": "news"}]


def visit_every_view(world, first, second):
    """The board, a run's errors and a comparison, as an organizer sees them."""
    client, board = signed_in(world.organizer), world.board().get_absolute_url()
    for address in (
        board,
        f"{board}errors/",
        f"/tasks/cws/analysis/test/news/{first.pk}/",
        f"/tasks/cws/compare/test/news/?a={first.pk}&b={second.pk}",
        "/tasks/cws/results/",
    ):
        page = client.get(address)
        assert page.status_code == 200 and "could not" not in words(page), address
    return words(client.get(board))


def test_a_positive_class_ranks_with_categories_from_sparse_statistics(cast):
    files = {"gold.txt": "spam\nham\n" * 40, "kinds.txt": "mail\n" * 40 + "chat\n" * 40}
    world = cast.start(
        {"data": {"news": {"gold": "gold.txt", "categories": "kinds.txt"}}},
        files,
        kind="classification",
        corpora=NEWS,
    )
    first = world.submit(world.alice, "spam\nham\n" * 20 + "spam\n" * 40)
    second = world.submit(world.bob, "ham\n" * 80)
    assert vectors.statistics(first.evaluation).shape[0] == 80
    client = signed_in(world.organizer)
    Tab(client, "/tasks/cws/manage/scoring/").send(**{"option-positive": "spam"})
    Tab(client, "/tasks/cws/manage/scoring/").send(metric="positive_f")
    world.work()
    Tab(client, "/tasks/cws/manage/correction/", action="switch/").send()
    top = answer(Caller().get(BOARD))["rows"][0]
    assert top["metrics"]["positive_f"] == pytest.approx(0.8)
    assert top["categories"]["chat"] == {"positive_f": pytest.approx(2 / 3)}
    visit_every_view(world, first, second)


def test_tags_with_no_spans_choose_their_metric_and_keep_their_subtask_to_themselves(cast):
    gold = "the\tDET\ncat\tNOUN\n\n" * 30
    world = cast.start(files={"gold.txt": gold}, kind="tagging", corpora=NEWS)
    assert world.task.main.ranking_metric == world.board().metric.name == "token_accuracy"
    first = world.submit(world.alice, gold)
    second = world.submit(world.bob, gold.replace("NOUN", "DET"))
    assert "0.500" in visit_every_view(world, first, second)

    world = cast.start(
        files={"gold.txt": "Rome\tB-LOC\n"}, kind="tagging", corpora=NEWS, slug="ner"
    )
    corpus = parts.save_corpus(world.viewer(), Corpus(), slug="pos", name="POS")
    with pytest.raises(Invalid, match="Rank by another metric"):
        test_sets.add_or_correct(world.viewer(), world.phase, corpus, gold=File("g", gold.encode()))


def test_a_translation_board_scores_to_100_and_quotes_sacrebleus_signature(cast):
    gold = "the ferry leaves at nine today\n" * 30
    world = cast.start(files={"gold.txt": gold}, kind="translation", corpora=NEWS)
    assert "The gold scores perfectly against itself." in world.board().test_set.version.notes
    first = world.submit(world.alice, gold)
    second = world.submit(world.bob, gold.replace("nine", "ten"))
    page = visit_every_view(world, first, second)
    assert "100.00" in page and "nrefs:1|case:mixed|eff:no|tok:13a" in page
