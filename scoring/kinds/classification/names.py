"""What the name of a field says it holds: labels, an id or an item's text."""

import re

from scoring.files.records_fields import IDS, fold
from scoring.files.roles import Claim, Role, Tier

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")
_OF_RUN = """prediction predictions pred preds predict predicted guess hyp output system ypred
    yhat hat 预测"""
_OF_GOLD = "gold golden truth true reference ref expected actual ytrue"
_LABELS = Tier("", "label labels class classes y 标签")
_TOPICS = Tier(
    "",
    """target targets category categories tag tags answer sentiment polarity emotion emotions
    topic topics intent stance rating 类别""",
)
_ABOUT = """prob probs proba probability probabilities score scores logit logits confidence conf
    count num time is"""
_TEXTS = """text texts sentence sent tweet review document doc content body title headline premise
    hypothesis question passage context comment utterance message post input source article
    query abstract claim word 文本 句子"""
_IDS = [*IDS, "key", "idx", "index"]


class LabelRole(Role):
    """A label is a number as often as a word, so a field's name alone makes its claim."""

    def claim(self, field: str) -> Claim | None:
        words = _words(field)
        if words.isdisjoint(f"{self.others} {_ABOUT}".split()):
            for number, tier in enumerate(self.tiers):
                if not words.isdisjoint(tier.words.split()):
                    return Claim(number, is_sure=True)
        return None


RUN = LabelRole("run", [Tier("", _OF_RUN), _LABELS, _TOPICS], others=_OF_GOLD)
GOLD = LabelRole("gold", [Tier("", _OF_GOLD), _LABELS, _TOPICS], others=_OF_RUN)

#: Folded names that mark a row as a header.
HEADERS = frozenset(
    f"{_OF_RUN} {_OF_GOLD} {_LABELS.words} {_TOPICS.words} {_TEXTS}".split() + _IDS
) - {"true", "hat", "y"}


def is_known(name: str) -> bool:
    """Whether a header might have this cell."""
    words = _words(name)
    is_compound = " " not in name and len(name) < 40 and len(words) > 1
    is_id = "id" in words and fold(name).endswith("id")
    is_made_of_known = words <= HEADERS | {"true", "hat", "y"}
    return fold(name) in HEADERS or (is_compound and (is_id or is_made_of_known))


def is_remark(name: str) -> bool:
    """Whether it tells about the label beside it, as a confidence does, and is no prediction."""
    words = _words(name)
    return not words.isdisjoint(_ABOUT.split()) and words.isdisjoint(_OF_RUN.split())


def is_text(name: str) -> bool:
    words = _words(name) - {"a", "b"}
    return bool(words) and words <= set(_TEXTS.split())


def id_among(names: list[str]) -> str | None:
    """The surest name of an id, or else the only one like `tweet_id`."""
    folded = {fold(name): name for name in names}
    sure = [folded[name] for name in _IDS if name in folded]
    found = sure[:1] or [
        name for name in names if "id" in _words(name) and not (RUN.claim(name) or GOLD.claim(name))
    ]
    return found[0] if len(found) == 1 else None


def _words(name: str) -> set[str]:
    return {word.casefold() for word in _WORD.findall(name)}
