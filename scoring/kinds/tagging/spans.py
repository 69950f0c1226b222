"""From tags to entities, by the rules of conlleval or by strict ones."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.errors import InputError
from scoring.files.records_fields import quoted
from scoring.kind import Array, Warn
from scoring.kinds.tagging.options import TaggingOptions
from scoring.kinds.tagging.sentences import Sentences, Tags
from scoring.language import gettext as _

#: What a prefix does, as bits. One that neither opens nor closes an entity is inside it.
OPENS, CLOSES = 1, 2
PREFIXES = {"B": OPENS, "I": 0, "M": 0, "E": CLOSES, "L": CLOSES, "S": 3, "U": 3}
MAX_TAGS = 10_000
_TAG = re.compile(r"([BIMELSU])(?:[-_](.+))?")
_OUTSIDE = -1


@dataclass(frozen=True, eq=False)
class Spans:
    """Entities, in order. Where tags have no prefixes, each token is one."""

    #: The index of each one's first token, and of the token after its last.
    starts: Array
    ends: Array
    types: Tags
    #: The tokens at which a transition is invalid.
    invalid: Array
    #: The tags mark the ends of entities too, as BIOES does.
    is_closed: bool = False

    def __len__(self) -> int:
        return len(self.starts)

    def texts(self, words: Sequence[str]) -> list[str]:
        """Each one's tokens, with tabs between them."""
        bounds = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return ["\t".join(words[start:end]) for start, end in bounds]


def parse(tag: str) -> tuple[str, str] | None:
    """The prefix and the type of a tag that is part of an entity."""
    found = _TAG.fullmatch(tag)
    return (found[1], found[2] or "") if found else None


def marks_spans(tags: Sequence[str]) -> bool:
    """Whether these tags are, but for slips, “O” and tags with prefixes."""
    rest = [tag for tag in tags if tag != "O" and not parse(tag)]
    return not rest or sum(len(tag) > 1 and bool(parse(tag)) for tag in tags) >= len(rest)


def spans_of(sentences: Sentences, options: TaggingOptions) -> Spans:
    """Refuses a tag that the options do not allow."""
    tags = sentences.tags
    if options.prefixes == "none":
        _check_variety(tags)
        starts = np.arange(sentences.size)
        return Spans(starts, starts + 1, tags, starts[:0])
    effects, types = _parsed(sentences)
    at = np.flatnonzero((effects != _OUTSIDE).take(tags.codes))
    effect, kind = effects[tags.codes[at]], types.codes[tags.codes[at]]
    opens, closes = effect & OPENS > 0, effect & CLOSES > 0
    is_first = np.zeros(sentences.size + 1, bool)
    is_first[sentences.firsts] = True
    breaks = np.ones(len(at) + 1, bool)
    breaks[1:-1] = (np.diff(at) > 1) | (np.diff(kind) != 0) | closes[:-1]
    breaks[:-1] |= opens | is_first[at]
    firsts, lasts = np.flatnonzero(breaks[:-1]), np.flatnonzero(breaks[1:])
    # A stray E- does not make a file BIOES, unless the task is.
    is_closed = 2 * closes.sum() > (0 if options.prefixes == "bioes" else (opens & ~closes).sum())
    is_unopened, is_unclosed = ~opens[firsts], ~closes[lasts] & is_closed
    invalid = np.union1d(at[firsts[is_unopened]], at[lasts[is_unclosed]])
    if options.scheme == "strict":
        is_valid = ~(is_unopened | is_unclosed)
        firsts, lasts = firsts[is_valid], lasts[is_valid]
    used, codes = np.unique(kind[firsts], return_inverse=True)
    found = Tags([types.names[code] for code in used], codes)
    return Spans(at[firsts], at[lasts] + 1, found, invalid, bool(is_closed))


def warn_of_transitions(
    sentences: Sentences, spans: Spans, options: TaggingOptions, warn: Warn
) -> None:
    if not len(spans.invalid):
        return
    token = int(spans.invalid[0])
    cause = _(
        "{place} has {tag} where it continues no entity, or leaves one open. "
        "Invalid transitions in the file: {count}."
    ).format(
        place=sentences.place(token),
        tag=quoted(sentences.tags.written(slice(token, token + 1))),
        count=len(spans.invalid),
    )
    if options.scheme == "strict":
        warn(cause + " " + _("Under strict rules, such tags belong to no entity."))
    else:
        warn(cause + " " + _("An entity was taken to start or end there, as conlleval does."))


def _parsed(sentences: Sentences) -> tuple[Array, Tags]:
    """For each distinct tag, what its prefix does and its type."""
    tags = sentences.tags
    parts = [parse(name) for name in tags.names]
    is_wrong = [not part and name != "O" for name, part in zip(tags.names, parts, strict=True)]
    if any(is_wrong):
        token = int(np.array(is_wrong)[tags.codes].argmax())
        message = _(
            "{place} has {tag} where a tag belongs. Write the letter O, or a prefix and a type "
            "such as B-PER or I-PER. Give tags by their names, not by numbers."
        )
        tag = quoted([tags.names[tags.codes[token]]])
        raise InputError(message.format(place=sentences.place(token), tag=tag))
    _check_variety(tags)
    effects = np.array([PREFIXES[part[0]] if part else _OUTSIDE for part in parts])
    return effects, Tags.of([part[1] if part else "" for part in parts])


def _check_variety(tags: Tags) -> None:
    if len(tags.names) > MAX_TAGS:
        message = _("The file has over {limit:,} different tags. Check that it holds tags.")
        raise InputError(message.format(limit=MAX_TAGS))
