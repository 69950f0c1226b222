<<<<<<< HEAD
"""A task of two subtasks: segmentation on two corpora, and summarization on one."""

from tests.world import GOLD

REFERENCES = "heavy rain closed the roads\n" * 40
SUMMARIES = "heavy rains closed the road\n" * 40


def start(cast, **phase):
    return cast.start(
        kind=None,
        subtasks=[
            {"slug": "words", "kind": "segmentation", "significance": "bootstrap"},
            {"slug": "gist", "name": "Summaries", "kind": "summarization", "metric": "rouge1_f"},
        ],
        corpora=[
            {"slug": "news", "subtask": "words", "pattern": "*.news.*"},
            {"slug": "blogs", "subtask": "words", "pattern": "*.blogs.*"},
            {"slug": "wire", "subtask": "gist", "options": {"stem": True}, "pattern": "wire/*"},
        ],
        phase=phase
        | {
            "data": {
                "news": {"gold": "gold.txt"},
                "blogs": {"gold": "blogs.txt"},
                "wire": {"gold": "references.txt"},
            }
        },
        files={"blogs.txt": GOLD.replace("今天", "今 天", 1), "references.txt": REFERENCES},
    )
=======
"""A task with two subtasks: words on two corpora, and summaries on one. It is model-labelled."""

from tests.world import GOLD, variant

SUMMARY = "the mayor opened the new bridge on monday\n" * 6
FILES = {
    "web.txt": GOLD + "今天 下雨\n",
    "sources.txt": "The mayor opened a new bridge. Many crossed it today.\n" * 6,
    "summaries.txt": SUMMARY,
}


def start(cast, phase=None):
    data = {
        "news": {"gold": "gold.txt"},
        "web": {"gold": "web.txt"},
        "press": {"input": "sources.txt", "gold": "summaries.txt"},
    }
    words = {"subtask": "words", "training": "train.txt"}
    return cast.start(
        {"data": data} | (phase or {}),
        FILES,
        kind=None,
        subtasks=[
            {"slug": "words", "name": "Words", "kind": "segmentation"},
            {"slug": "gist", "name": "Gist", "kind": "summarization"},
        ],
        corpora=[
            {"slug": "news", "name": "News", **words},
            {"slug": "web", "name": "Web", **words},
            {"slug": "press", "name": "Press", "subtask": "gist"},
        ],
    )


def enter(world, user, name="sys", **errors):
    """Send a run with so many errors to each corpus that is named, and have them ranked."""
    runs = [
        world.upload(user, variant(count) + "今天 下雨\n" * (slug == "web"), corpus=slug, name=name)
        for slug, count in errors.items()
    ]
    world.work()
    return [world.fresh(run) for run in runs]
>>>>>>> overall
