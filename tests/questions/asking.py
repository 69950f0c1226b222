"""A task's questions, and what its teams answer."""

from bakeoff.domain.questions import questions
from bakeoff.domain.teams import teams
from bakeoff.models import Question
from tests.world import GOOD, PERFECT

PAPER = "https://example.org/papers/a_b?x=1&y=2#top"
QUESTIONS = [
    {"slug": "size", "label": "Model size", "kind": "choice", "choices": ["7B", "13B", "70B"]}
    | {"required": True, "shown": True},
    {"slug": "paper", "label": "Paper", "shown": True},
    {"slug": "hours", "label": "GPU hours"},
    {"slug": "student", "label": "Student team", "about": "team", "kind": "yes-no", "shown": True},
    {"slug": "phone", "label": "Phone", "about": "team"},
]
BOARD = "/tasks/cws/leaderboards/test/closed/news/"
SETUP = "/tasks/cws/manage/setup/"


def ask(world):
    for fields in QUESTIONS:
        questions.save(world.viewer(), Question(), **fields)
    return world


def change(world, slug, /, **changes):
    return questions.save(world.viewer(), world.task.questions.get(slug=slug), **changes)


def answer_all(world):
    """Alpha is first, with every question answered. Beta gives only what it must."""
    teams.edit(
        world.viewer(world.alice), world.alpha, answers={"student": "yes", "phone": "555-01"}
    )
    given = {"size": "13B", "paper": PAPER, "hours": "nine hours"}
    world.first = world.upload(world.alice, PERFECT, answers=given)
    world.second = world.submit(world.bob, GOOD, answers={"size": "7B"})
    world.first = world.fresh(world.first)
    return world
