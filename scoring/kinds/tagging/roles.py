"""The names that fields of tags, of tokens and of ids go by."""

from scoring.files import roles
from scoring.files.records_fields import IDS
from scoring.files.roles import Role, Tier

_TAG_WORDS = "tags tag labels label ner bio iob pos upos xpos chunk"
_TAGS = Tier(
    f"{_TAG_WORDS} nertags nertag nerlabels biotags iobtags postags postag chunktags output",
    f"{_TAG_WORDS} output",
)


def _of_tags(tier: Tier, owners: str) -> Tier:
    """The tier, with names such as `pred_tags`."""
    names = (owner + what for owner in owners.split() for what in _TAGS.names.split())
    return Tier(" ".join([tier.names, *names]), tier.words)


RUN = Role(
    "run",
    [_of_tags(roles.RUN.tiers[0], "pred predicted system"), _TAGS],
    others="gold golden reference references ref truth true target expected token tokens words",
)
GOLD = Role(
    "gold",
    [_of_tags(roles.GOLD.tiers[0], "gold true"), Tier(f"{_TAGS.names} target", _TAGS.words)],
    others=f"{roles.RUN.tiers[0].words} token tokens words",
)
TOKENS = Role(
    "input",
    [Tier("tokens token words word form forms", "tokens words"), Tier("sentence text input")],
    others=_TAG_WORDS,
)
#: Folded names of a sentence's id, the surest first.
SENTENCE_IDS = ("sentenceid", "sentid", "sentence#", *IDS, "key", "idx", "index")
