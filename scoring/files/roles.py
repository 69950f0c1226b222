"""What the name of a field says about its text: whose it is, and how surely."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.files.records_fields import fold

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")
#: With one of these in its name, a field tells about a text and does not hold it.
_ABOUT = """id ids idx index name names score scores prob probs logprob logprobs len length count
    num time date url path file lang language type version rouge bleu reason size checkpoint ckpt
    mode method format family config params kwargs args settings strategy style rating domain
    category split status"""
#: A name with one of these is a run's, whatever the corpus calls its gold: predicted_highlights.
_MADE = {"pred", "predicted", "generated"}


@dataclass(frozen=True)
class Claim:
    """A field's claim to hold a role's text."""

    #: The lowest is the strongest.
    tier: int
    #: Its whole name is a well-known one. Otherwise only a word in it is.
    is_sure: bool


@dataclass(frozen=True)
class Tier:
    """Names that are equally telling, each list apart by spaces."""

    #: Whole names, folded.
    names: str
    #: Words that suggest the same, wherever they stand in a name.
    words: str = ""


@dataclass(frozen=True)
class Role:
    """What a file is for. A file may hold a system's output beside its gold and its input."""

    name: str
    #: The most telling first.
    tiers: Sequence[Tier]
    #: Words that show a field to have another role.
    others: str

    @property
    def names(self) -> set[str]:
        return {name for tier in self.tiers for name in tier.names.split()}

    def claim(self, field: str) -> Claim | None:
        for number, tier in enumerate(self.tiers):
            if fold(field) in tier.names.split():
                return Claim(number, is_sure=True)
        words = {word.casefold() for word in _WORD.findall(field)}
        if words & _MADE:
            words -= set(_TARGETS.split())
        if words.isdisjoint(f"{self.others} {_ABOUT}".split()):
            for number, tier in enumerate(self.tiers):
                if not words.isdisjoint(tier.words.split()):
                    return Claim(number, is_sure=False)
        return None


_OF_RUN = """prediction predictions pred preds predict predicted hypothesis hypotheses hyp hypo
    candidate generated generation gen decoded system sys model"""
_OF_GOLD = "reference references ref refs gold golden truth human"
_OF_INPUT = "source src document doc article input"
_TARGETS = "target targets tgt highlights"
_SUMMARIES = "summary summaries summ"
#: These are the summary in some corpora, and its source or a mere note in others.
_DOUBTFUL = "abstract headline tldr"
#: Alone, these name a program or a class more often than a text.
VAGUE = {"model", "system", "sys", "gen", "label", "labels", "human", "doc", "answer"}

RUN = Role(
    "run",
    [
        Tier(
            """prediction predictions pred preds predict predicted hypothesis hypotheses hyp hypo
            candidate decoded generated generation generatedsummary predictedsummary
            systemsummary generatedtext""",
            _OF_RUN,
        ),
        Tier("summary summaries output", f"{_SUMMARIES} output outputs response completion"),
        Tier("", f"{_DOUBTFUL} answer result translation"),
        Tier("text texts", "text texts"),
    ],
    others=f"{_OF_GOLD} {_OF_INPUT} {_TARGETS} label labels true expected prompt original",
)
GOLD = Role(
    "gold",
    [
        Tier("references reference refs ref referencesummary goldsummary gold", _OF_GOLD),
        Tier("summary summaries target targets highlights", f"{_SUMMARIES} {_TARGETS}"),
        Tier("", f"{_DOUBTFUL} label labels answer expected output"),
        Tier("text texts", "text texts"),
        Tier("prediction hypothesis"),
    ],
    others=f"{_OF_RUN} {_OF_INPUT} prompt",
)
INPUT = Role(
    "input",
    [
        Tier("source src document article input", _OF_INPUT),
        Tier("text texts", "text texts body content dialogue dialog story passage"),
    ],
    others=f"{_OF_RUN} {_OF_GOLD} {_TARGETS} {_SUMMARIES} output title",
)

_SEGMENTED = Tier(
    "words word tokens token segmented segmentation segments seg tokenized tokenised 分词 分詞",
    "words tokens segmented segmentation segments seg segs tokenized tokenised tok cut",
)
_SENTENCES = Tier("sentence sentences sent text texts 句子", "sentence sentences sent text texts")
_UNSEGMENTED = f"{_OF_INPUT} raw original unsegmented"

SEGMENTED_RUN = Role(
    "run",
    [RUN.tiers[0], Tier(f"{_SEGMENTED.names} output", f"{_SEGMENTED.words} output"), _SENTENCES],
    others=f"{RUN.others} {_UNSEGMENTED}",
)
SEGMENTED_GOLD = Role(
    "gold",
    [GOLD.tiers[0], Tier(f"{_SEGMENTED.names} target", f"{_SEGMENTED.words} target"), _SENTENCES],
    others=f"{GOLD.others} {_UNSEGMENTED}",
)
UNSEGMENTED = Role(
    "input",
    [Tier("source src input raw unsegmented", _UNSEGMENTED), _SENTENCES],
    others=f"{INPUT.others} {_SEGMENTED.words}",
)
