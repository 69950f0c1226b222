"""Reads the release of the 2005 SIGHAN bakeoff as if it came with a task file."""

import posixpath
from collections.abc import Collection
from dataclasses import dataclass

from bakeoff.domain.setup.bundles.spec import CorpusSpec, DataSpec, PhaseSpec, TaskSpec, TrackSpec
from scoring.language import gettext as _
from scoring.language import gettext_noop

_CORPORA = {
    "as": ("AS", gettext_noop("Academia Sinica")),
    "cityu": ("CityU", gettext_noop("City University of Hong Kong")),
    "msr": ("MSR", gettext_noop("Microsoft Research")),
    "pku": ("PKU", gettext_noop("Peking University")),
}
_DESCRIPTION = gettext_noop(
    "Split running Chinese text into words, by the standards of four corpora. "
    "The data is that of the Second International Chinese Word Segmentation Bakeoff "
    "(Emerson, 2005)."
)
_LICENCE = gettext_noop(
    "This data is from {owner}, and may be used for non-commercial research only."
)


@dataclass(frozen=True)
class Release:
    root: str
    task: TaskSpec


def recognise(names: Collection[str]) -> Release | None:
    """The release that these paths are the files of, if they are."""
    inputs = [name for name in names if f"/{name}".endswith("/testing/pku_test.utf8")]
    if len(inputs) != 1:
        return None
    root = posixpath.dirname(posixpath.dirname(inputs[0]))

    def either(usual: str, other: str) -> str:
        return usual if posixpath.join(root, usual) in names else other

    # Validation would turn the messages into plain strings, which stay in one language.
    corpora = [
        CorpusSpec.model_construct(
            slug=slug,
            name=name,
            description=_("Annotated by {owner}.").format(owner=_(owner)),
            licence=_(_LICENCE).format(owner=_(owner)),
            training=either(f"training/{slug}_training.utf8", f"gold/{slug}_training_words.utf8"),
        )
        for slug, (name, owner) in _CORPORA.items()
    ]
    data = {
        slug: DataSpec(
            input=f"testing/{slug}_test.utf8",
            gold=[either(f"gold/{slug}_testing_gold.utf8", f"gold/{slug}_test_gold.utf8")],
        )
        for slug in _CORPORA
    }
    task = TaskSpec.model_construct(
        slug="sighan2005",
        title=_("SIGHAN 2005 Chinese word segmentation"),
        kind="segmentation",
        description=_(_DESCRIPTION),
        tracks=[
            TrackSpec.model_construct(
                slug="closed", kind="closed", rules=_("Use that corpus's training data alone.")
            ),
            TrackSpec.model_construct(
                slug="open", kind="open", rules=_("Use anything, and say what you used.")
            ),
        ],
        corpora=corpora,
        phases=[PhaseSpec(slug="test", data=data)],
    )
    return Release(root, task)
