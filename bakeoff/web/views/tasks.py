from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse

from bakeoff.access import Viewer, allows, find
from bakeoff.models import Corpus, TestSet
from bakeoff.web.shortcuts import in_task, page


@in_task
def overview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    test_sets = defaultdict(list)
    for test_set in viewer.test_sets():
        test_sets[test_set.corpus_id].append(test_set)
    corpora = [
        _downloads(viewer, corpus, test_sets[corpus.pk])
        for corpus in viewer.task.corpora.select_related("training")
    ]
    return page(request, viewer, "tasks/overview.html", tab="overview", corpora=corpora)


@in_task
def text_page(request: HttpRequest, viewer: Viewer, slug: str) -> HttpResponse:
    shown = find(viewer.task.pages.all(), slug=slug)
    return page(request, viewer, "tasks/page.html", tab="overview", shown=shown, title=shown.title)


def _downloads(viewer: Viewer, corpus: Corpus, test_sets: list[TestSet]) -> dict[str, Any]:
    return {
        "corpus": corpus,
        "has_licence": viewer.has_licence(corpus),
        "is_open": allows(viewer.require_training, corpus),
        "test_sets": [
            (test_set, allows(viewer.require_input, test_set), viewer.sees_gold(test_set))
            for test_set in test_sets
        ],
    }
