import pytest

from tests.questions.asking import answer_all, ask


@pytest.fixture
def asked(world):
    return ask(world)


@pytest.fixture
def answered(asked):
    return answer_all(asked)
