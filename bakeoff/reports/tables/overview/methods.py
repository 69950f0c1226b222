"""How the results were made, in sentences fit for a paper."""

from collections import defaultdict
from typing import NamedTuple

from django.utils.translation import gettext as _

from bakeoff.reports.tables import rules
from bakeoff.reports.tables.overview.standings import RankedBoard, RankedOverall, Standings
from scoring.significance.bootstrap import ALPHA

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
        _test(leading),
        _(
            "A border between groups is drawn wherever every run above it differs from every run "
            "below it."
        ),
        _(
            "A score's 95% interval is the central range of its values over {resamples} resamples "
            "of the test items, drawn with seed {seed}."
        ).format(resamples=f"{leading.document['resamples']:,}", seed=leading.document["seed"]),
        _("Scores are comparable when they have the same signature."),
    ]
    return " ".join(filter(None, sentences))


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
    if any(run["group"] for run in ranked.runs):
        test = _(
            "Two means differ when a two-sided paired bootstrap test, which resamples each "
            "corpus's items, gives p < {alpha} ({resamples} resamples, seed {seed}). Every mean in "
            "a group differs from every mean in later groups."
        )
        resamples = f"{document['resamples']:,}"
        sentences.append(test.format(alpha=ALPHA, resamples=resamples, seed=document["seed"]))
    if any(run["rank"] is None for run in ranked.runs):
        sentences.append(_("Whoever lacks a corpus is listed apart, with no mean and no rank."))
    return " ".join(filter(None, [*sentences, unentered(ranked)]))


def unentered(ranked: RankedOverall) -> str:
    """Names the corpora that nobody entered, if there are any."""
    names = ", ".join(each["name"] for each in ranked.document["corpora"] if not each["entered"])
    message = _("Nobody has entered {corpora}, so nobody has an overall rank.")
    return message.format(corpora=names) if names else ""


def of_board(ranked: RankedBoard) -> str:
    """What a reader needs who sees one board's table alone."""
    if not any(run["group"] for run in ranked.runs):
        return _order(ranked)
    groups = _("Every run in a group differs from every run in later groups.")
    return " ".join([_order(ranked), groups, _test(ranked)])


def _order(ranked: RankedBoard) -> str:
    if ranked.metric.higher_is_better:
        sentence = _("Runs are ranked by {metric}, highest first.")
    else:
        sentence = _("Runs are ranked by {metric}, lowest first.")
    return sentence.format(metric=_(ranked.metric.label))


def _test(ranked: RankedBoard) -> str:
    document = ranked.document
    return rules.in_paper(
        document["significance"],
        ranked.rubric,
        document["metric"],
        resamples=document["resamples"],
        seed=document["seed"],
    )
