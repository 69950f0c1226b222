"""The words of the demo's tasks. They are here, and not in its task files, to be translated."""

from bakeoff.domain.setup.bundles.spec import TaskSpec
from scoring.language import gettext as _


def add_to(task: TaskSpec) -> None:
    task.title, task.description = _introductions()[task.slug]
    rules = {
        "closed": _("Learn from the corpus's own training file and from nothing else."),
        "open": _("Use any data or model, and declare it with each run."),
    }
    names = {
        "sentiment": _("Sentiment"),
        "names": _("Names"),
        "restaurants": _("Restaurants"),
        "hotels": _("Hotels"),
        "travel": _("Travel notes"),
        "news": _("Local news"),
        "cooking": _("Home cooking"),
        "word-list": _("Word list"),
    }
    for track in task.tracks:
        track.rules = rules[track.slug]
    for subtask in task.subtasks or ():
        subtask.name = names[subtask.slug]
    for corpus in task.corpora:
        corpus.name = names[corpus.slug]
    for question in task.questions or ():
        question.label = names[question.slug]


def _introductions() -> dict[str, tuple[str, str]]:
    """Each task's title and description."""
    campaign = _(
        "A campaign of two subtasks. In **Sentiment**, label each review `positive` or `negative`, "
        "one label a line. In **Names**, tag the places, venues and dishes in travel notes, in "
        "CoNLL columns.\n\n"
        "The restaurant reviews are about the food or the service, and each of those has a board "
        "of its own. The overall ranking of Sentiment is the mean over its two corpora.\n\n"
        "The texts are fiction written for this demo, and are model-labelled. They show how the "
        "site works and are too few to judge a real system by."
    )
    segmentation = _(
        "Chinese is written without spaces. Put them in: given one sentence a line, return the "
        "same lines with a space between words.\n\n"
        "| Input | Run |\n|---|---|\n| 图书馆延长开放时间。 | 图书馆 延长 开放 时间 。 |\n\n"
        "Each corpus has a small segmented training file. Runs are ranked by word F. The baseline "
        "is maximal matching with the training words, and the topline the same with the test "
        "set's words.\n\n"
        "The sentences were written for this demo and model-labelled, following the Peking "
        "University conventions. They show how the site works and are too few to judge a real "
        "segmenter by."
    )
    summarization = _(
        "Summarize each short news story in about two sentences. Upload JSON Lines with the "
        "story's `id` and your summary as `text`, with a line break between its sentences.\n\n"
        "{example}\n\n"
        "Runs are ranked by ROUGE-2 F. The baseline is the first sentences of each story, and the "
        "topline the sentences that an oracle picks with the reference in hand.\n\n"
        "The stories are fiction written for this demo, and the references are model-labelled. "
        "They show how the site works and are too few to judge a real summarizer by."
    )
    record = r'{"id": "doc01", "text": "The ferry is back on Monday.\nFares stay the same."}'
    return {
        "demo-campaign": (_("Understanding reviews (demo)"), campaign),
        "demo-segmentation": (_("Chinese word segmentation (demo)"), segmentation),
        "demo-summarization": (
            _("News summarization (demo)"),
            summarization.format(example=f"```json\n{record}\n```"),
        ),
    }
