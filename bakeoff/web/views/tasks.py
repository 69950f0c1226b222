from collections import defaultdict
from typing import Any

from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response

from bakeoff.access import Viewer, allows, find
from bakeoff.domain import files
from bakeoff.domain.leaderboards import ranked_by
from bakeoff.domain.setup import downloads
from bakeoff.models import Attachment, Corpus, TestSet
from bakeoff.web.shortcuts import in_task, page

#: With more corpora, each is a line that opens.
_MOST_CARDS = 6


@in_task
def overview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    test_sets = defaultdict(list)
    for test_set in viewer.test_sets_with_files():
        test_sets[test_set.corpus_id].append(test_set)
    rows = viewer.task.corpora.select_related("training", "subtask").order_by("subtask", "pk")
    attached = Prefetch("attachments", Attachment.objects.select_related("file"))
    corpora = [
        _downloads(viewer, corpus, test_sets[corpus.pk])
        for corpus in rows.prefetch_related(attached)
    ]
    return page(
        request,
        viewer,
        "tasks/overview.html",
        tab="overview",
        ranked_by=ranked_by.of_subtasks(viewer),
        corpora=corpora,
        is_folded=len(corpora) > _MOST_CARDS,
    )


@in_task
def text_page(request: HttpRequest, viewer: Viewer, slug: str) -> HttpResponse:
    shown = find(viewer.task.pages.all(), slug=slug)
    return page(
        request,
        viewer,
        "tasks/page.html",
        tab="overview",
        shown=shown,
        title=shown.title,
        ranked_by=ranked_by.of_subtasks(viewer),
    )


@in_task
def picture(request: HttpRequest, viewer: Viewer, image: str) -> HttpResponse:
    """Under the type that its bytes were found to have, which no browser runs."""
    found = viewer.image(image)
    tag = f'"{found.file.sha256}"'
    response = get_conditional_response(request, etag=tag) or HttpResponse(
        files.read(found.file.sha256), content_type=found.media_type
    )
    response["ETag"] = tag
    return response


def _downloads(viewer: Viewer, corpus: Corpus, test_sets: list[TestSet]) -> dict[str, Any]:
    return {
        "corpus": corpus,
        "has_licence": viewer.has_licence(corpus),
        "is_open": allows(viewer.require_training, corpus),
        "test_sets": [
            {
                "phase": test_set.phase,
                "has_input": allows(viewer.require_input, test_set),
                "lacks_input": not downloads.has_input(test_set),
                "has_given": downloads.lists_given_input(viewer, test_set),
                "has_gold": viewer.sees_gold(test_set),
            }
            for test_set in test_sets
        ],
    }
