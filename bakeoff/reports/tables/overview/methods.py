"""How the results were made, in sentences fit for a paper."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.translation import gettext as _

from bakeoff.reports.tables import board_rows, rules
from bakeoff.reports.tables.overview.standings import RankedBoard, RankedOverall, Standings
from scoring.significance.methods import method_named
from scoring.significance.untested import Untested

_NAMED_CORPORA = 3


class Signed(NamedTuple):
    corpus: str
    signature: str
    #: Pairs of a metric's label and the signature that another tool gives its scores.
    others: list[tuple[str, str]]


def paragraph(standings: Standings) -> str:
    """The metrics, the reference systems that the subtask has, the ranking and the test."""
    leading = standings.leading
    sentences = [
        *(on_topic(standings, topic) for topic in ("metrics", "baseline", "topline")),
        _("Each team has one primary run for each corpus and track that it entered."),
        _order(leading),
        *_significance(standings),
        *_ranked_otherwise(standings),
        *_imported(standings.boards),
        _("Scores are comparable when they have the same signature."),
    ]
    return " ".join(filter(None, sentences))


def _significance(standings: Standings) -> list[str]:
    leading = standings.leading
    if (method := leading.document["significance"]) == Untested.name:
        return [_test(leading)]
    alike = (each for each in standings.boards if each.document["significance"] == method)
    return [
        _test(leading),
        _(
            "A border between groups is drawn wherever every run above it differs from every run "
            "below it."
        ),
        _interval(leading),
        *dict.fromkeys(map(_why_untested, alike)),
    ]


def _ranked_otherwise(standings: Standings) -> list[str]:
    """Imported scores may rank a corpus, and one with a single item is not tested."""
    leading, ways = standings.leading, defaultdict(list)
    usual = [_order(leading), _test(leading)]
    for corpus, boards in standings.by_corpus.items():
        entered = next((each for each in boards if each.runs), None)
        if entered and (way := [_order(entered), _test(entered)]) != usual:
            way += {_interval(entered)} - {_interval(leading), ""}
            ways[" ".join(way)].append(corpus.name)
    wording = _("On {corpora}: {sentence}")
    return [wording.format(corpora=", ".join(names), sentence=way) for way, names in ways.items()]


def _imported(boards: Iterable[RankedBoard]) -> list[str]:
    metrics = (
        column.metric
        for each in boards
        for column in each.board.imports.columns
        if column.name in each.rubric.names
    )
    return list(dict.fromkeys(f"{each.label}: {_(each.description)}" for each in metrics))


def on_topic(standings: Standings, topic: str) -> str:
    """How the "metrics", the "baseline" or the "topline" are made, which may differ by corpus."""
    ways = defaultdict(list)
    for corpus, boards in standings.by_corpus.items():
        if topic == "metrics" or any(each.reference(topic) for each in boards):
            ways[boards[0].rubric.methods.get(topic, "")].append(corpus.name)
    if len(ways) == 1:
        return "".join(_(sentence) for sentence in ways if sentence)
    sentences = []
    for at, (sentence, names) in enumerate(sorted(ways.items(), key=lambda way: len(way[1])), 1):
        if at == len(ways) and len(names) > _NAMED_CORPORA and "" not in ways:
            sentences.append(_("On the other corpora: {sentence}").format(sentence=_(sentence)))
        elif sentence:
            wording = _("On {corpora}: {sentence}")
            sentences.append(wording.format(corpora=", ".join(names), sentence=_(sentence)))
    return " ".join(sentences)


def signatures(standings: Standings) -> list[Signed]:
    return [
        Signed(
            corpus.name,
            ranked.document["signature"],
            [(_(label), signature) for label, signature in ranked.rubric.signatures.items()],
        )
        for corpus, (ranked, *_other_tracks) in standings.by_corpus.items()
    ]


def of_overall(ranked: RankedOverall) -> str:
    """What a reader needs who sees an overall ranking's table alone."""
    document, metric = ranked.document, ranked.scope.metric
    if ranked.by_system:
        order = _(
            "Systems are ranked by the unweighted mean of {metric} over {count} corpora. A system "
            "is a team's runs that were uploaded under one name; on each corpus the latest counts."
        )
    else:
        order = _(
            "Teams are ranked by the unweighted mean of their primary runs' {metric} over "
            "{count} corpora."
        )
    sentences = [order.format(metric=_(metric.label), count=len(document["corpora"]))]
    if not metric.higher_is_better:
        sentences.append(_("Lower is better."))
    if names := [each.place.corpus.name for each in ranked.scope.boards if each.imports.rank_by]:
        message = _("The imported scores that rank {corpora} have no part in this mean.")
        sentences.append(message.format(corpora=", ".join(names)))
    if any(run["group"] for run in ranked.runs):
        test = method_named(document["significance"]).wording.rule_of_means
        sentences.append(rules.in_paper(test, ranked.scope.first.rubric, document))
    sentences.append(_untested_means(ranked))
    if any(run["rank"] is None for run in ranked.runs):
        sentences.append(_("Whoever lacks a corpus is listed apart, with no mean and no rank."))
    return " ".join(filter(None, [*sentences, unentered(ranked)]))


def _untested_means(ranked: RankedOverall) -> str:
    document = ranked.document
    if document["significance"] == Untested.name:
        return rules.on_page(Untested.name, ranked.scope.first.rubric, ranked.scope.metric.name)
    # While its boards are being ranked, no mean has an interval.
    if document.get("updating") or all(run["interval"] for run in ranked.runs if run["rank"]):
        return ""
    return _(
        "A mean has no interval while one of its scores has none: it keeps its rank, and is not "
        "tested against the others."
    )


def unentered(ranked: RankedOverall) -> str:
    """Names the corpora that nobody entered, if there are any."""
    names = ", ".join(each["name"] for each in ranked.document["corpora"] if not each["entered"])
    message = _("Nobody has entered {corpora}, so nobody has an overall rank.")
    return message.format(corpora=names) if names else ""


def of_board(ranked: RankedBoard) -> str:
    """What a reader needs who sees one board's table alone."""
    sentences = [_order(ranked)]
    if board_rows.tested(ranked.document):
        groups = _("Every run in a group differs from every run in later groups.")
        sentences += [groups, _test(ranked)]
    return " ".join(filter(None, [*sentences, _why_untested(ranked), *_imported([ranked])]))


def _why_untested(ranked: RankedBoard) -> str:
    document = ranked.document
    is_official = document.get("frozen", False) and board_rows.is_primary(document)
    return rules.why_untested(document, ranked.rubric, is_final=is_official)


def _order(ranked: RankedBoard) -> str:
    if ranked.metric.higher_is_better:
        sentence = _("Runs are ranked by {metric}, highest first.")
    else:
        sentence = _("Runs are ranked by {metric}, lowest first.")
    return sentence.format(metric=_(ranked.metric.label))


def _test(ranked: RankedBoard) -> str:
    rule = method_named(ranked.document["significance"]).wording.rule_in_paper
    return rules.in_paper(rule, ranked.rubric, ranked.document)


def _interval(ranked: RankedBoard) -> str:
    if (method := ranked.document["significance"]) == Untested.name:
        return ""
    rule = method_named(method).wording.interval_in_paper
    return rules.in_paper(rule, ranked.rubric, ranked.document)
