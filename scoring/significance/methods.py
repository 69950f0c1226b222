"""The significance methods, by the names that kinds and rankings give them."""

from scoring.significance.binomial import Binomial
from scoring.significance.bootstrap import Bootstrap
from scoring.significance.halves import Halves
from scoring.significance.method import Method
from scoring.significance.untested import Untested

METHODS: dict[str, Method] = {
    method.name: method for method in (Binomial(), Bootstrap(), Halves(), Untested())
}


def method_named(name: str) -> Method:
    """The bootstrap suits every kind, so it stands in for a name that is not known."""
    return METHODS.get(name, METHODS[Bootstrap.name])
