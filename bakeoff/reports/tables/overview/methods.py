"""How the results were made, in sentences fit for a paper."""

from django.utils.translation import gettext as _

from bakeoff.reports.tables import rules
from bakeoff.reports.tables.overview.standings import RankedBoard, Standings


def paragraph(standings: Standings) -> str:
    """The metrics, the reference systems that the phase has, the ranking and the test."""
    leading, own = standings.leading, standings.rubric.methods
    roles = [r for r in ("baseline", "topline") if any(s.reference(r) for s in standings.boards)]
    sentences = [
        *(_(own[topic]) for topic in ("metrics", *roles) if topic in own),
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
    return " ".join(sentences)


def signatures(standings: Standings) -> list[tuple[str, str]]:
    """Each corpus's name, with the signature of its scores."""
    return [(c.name, boards[0].document["signature"]) for c, boards in standings.by_corpus.items()]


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
