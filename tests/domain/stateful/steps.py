"""Draws a history's next step from the methods marked as steps.

Hypothesis leaves a random share of its own rules out of each history, which suits thousands of
histories. In a handful, some acts would never be tried and others would come in long strings.
"""

from hypothesis import strategies as st

_STEPS = []


def step(*, weight=1, when=lambda machine: True, **arguments):
    """Mark a method as a step, with a strategy for each of its arguments."""

    def mark(method):
        drawn = st.tuples(st.just(method.__name__), st.fixed_dictionaries(arguments))
        _STEPS.extend([(when, drawn)] * weight)
        return method

    return mark


def one_of_its(choices):
    """One of the `choices` that the running machine has."""
    return st.runner().flatmap(lambda machine: st.sampled_from(list(choices(machine))))


@st.composite
def next_steps(draw):
    """The name of a step that can be taken now, and its arguments."""
    machine = draw(st.runner())
    _when, drawn = draw(st.sampled_from(_STEPS).filter(lambda each: each[0](machine)))
    return draw(drawn)
