"""A task of two subtasks, whose corpora have file name patterns and options of their own."""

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
