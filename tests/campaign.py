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
