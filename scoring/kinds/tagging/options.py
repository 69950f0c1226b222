"""The choices that a tagging task makes."""

from typing import Literal

from pydantic import Field

from scoring.kind import Options
from scoring.language import gettext_noop


class TaggingOptions(Options):
    """With their defaults, scores are those of conlleval and of seqeval."""

    scheme: Literal["conlleval", "strict"] = Field(
        default="conlleval",
        title=gettext_noop("Invalid transitions"),
        description=gettext_noop(
            "With “conlleval”, an I- tag that continues no entity starts one. With “strict”, it "
            "belongs to no entity, as in seqeval's strict mode."
        ),
    )
    prefixes: Literal["auto", "bio", "bioes", "none"] = Field(
        default="auto",
        title=gettext_noop("Tag prefixes"),
        description=gettext_noop(
            "“bio” and “bioes”, which covers BILOU, mark entities. With “none”, as for parts of "
            "speech, each token is scored by itself. “auto” follows the gold."
        ),
    )
    column: Literal["upos", "xpos", "feats", "deprel", "lemma", "misc"] = Field(
        default="upos",
        title=gettext_noop("CoNLL-U column"),
        description=gettext_noop("Where the tags are in files that are in CoNLL-U."),
    )
    types: str = Field(
        default="",
        title=gettext_noop("Known types"),
        description=gettext_noop(
            "Types, or tags with no prefixes, apart by spaces. A run with any other gets a "
            "warning. The list is public. Left blank, it is taken from the training data."
        ),
    )
