"""Says why a file is too far from the input to be scored: the cause, the line and the fix."""

import unicodedata
from collections import Counter
from itertools import islice

from rapidfuzz.distance import LCSseq, Prefix

from scoring.kinds.segmentation.alignment import changes, differing
from scoring.kinds.segmentation.segmented import Segmented
from scoring.kinds.segmentation.wording import quoted
from scoring.language import gettext as _
from scoring.language import gettext_noop, joined

_SAMPLED_SENTENCES, _SAMPLED_CHARACTERS = 100, 300

_OTHER_TEXT = gettext_noop(
    "The text seems to come from another corpus or test set. Check that you chose the right file "
    "and the right corpus."
)
_WIDTH = gettext_noop(
    "Full-width characters were turned into half-width ones, or the reverse. "
    "Switch off that normalisation, or put the input's characters back."
)
_ACCENTS = gettext_noop(
    "Accents were split from their letters, or joined to them (Unicode's NFD and NFC). "
    "Switch off that normalisation, or put the input's characters back."
)
_CASE = gettext_noop(
    "Upper and lower case were changed. Switch off lower-casing, or put the input's letters back."
)
_SCRIPT = gettext_noop(
    "Traditional characters were converted to simplified ones, or the reverse. "
    "Put the input's characters back, keeping your word breaks."
)
_UNKNOWN = gettext_noop(
    "Characters were replaced by a placeholder such as [UNK] or a question mark. "
    "Put the input's characters back, and save the file as UTF-8."
)
_PUNCTUATION = gettext_noop("Punctuation was left out. Keep every character of the input.")
_LEFT_OUT = gettext_noop(
    "Text was left out, perhaps by a limit on the length of a line. "
    "Keep every character of the input."
)
_ADDED = gettext_noop(
    "Text was added, such as numbers, tags or quotation marks. "
    "Write only the input's characters, with spaces between words."
)
_REPLACED = gettext_noop("Write the input's characters as they are, and add only spaces.")
_GARBLED = gettext_noop(
    "The text is garbled, as when it is read in one encoding and written in another. "
    "Read the input in its own encoding, and save the file as UTF-8."
)


def of_marks(text: Segmented, input: Segmented, mark: str) -> str:
    """For a file with marks or tags that cannot be taken out safely."""
    return _(
        "From line {line} on, the words seem to be marked with “{mark}”, but without the marks "
        "the text is not exactly the input's. Separate the words by spaces alone."
    ).format(
        line=text.lines[text.sentences.searchsorted(text.characters.find(mark), "right") - 1],
        mark=quoted(mark),
    )


def of_lines(text: Segmented, input: Segmented) -> str:
    """For a file with more or fewer sentences than the input."""
    if not len(text):
        return _("The file holds no words. Check that it is the right one.")
    if foreign := _foreign(text, input):
        return foreign
    return (
        _misplaced(text, input)
        + " "
        + _("Keep the input's lines in order, one for one. Blank lines do not count.")
    )


def of_text(text: Segmented, input: Segmented, allowed: int) -> str:
    """For a file with the input's number of sentences, but too many characters changed."""
    causes: Counter[str] = Counter()
    examples: dict[str, tuple[int, int, int]] = {}
    for index, source, copy in islice(differing(input, text), _SAMPLED_SENTENCES):
        same = Prefix.similarity(source, copy)
        source, copy = (each[same : same + _SAMPLED_CHARACTERS] for each in (source, copy))
        for change in changes(source, copy):
            old, new = source[change.start : change.end], copy[change.copy_start : change.copy_end]
            cause = _cause(old, new)
            causes[cause] += max(len(old), len(new))
            examples.setdefault(cause, (index, same + change.start, same + change.copy_start))
    cause = causes.most_common(1)[0][0]
    if cause not in (_WIDTH, _ACCENTS, _CASE, _SCRIPT):
        if _is_out_of_order(text, input):
            return of_lines(text, input)
        if cause == _REPLACED and (foreign := _foreign(text, input)):
            return foreign
    limit = _("More characters differ from the input than the {count} that are tolerated.")
    return joined(
        " ", [limit.format(count=allowed), _contrast(text, input, *examples[cause]), _(cause)]
    )


def _contrast(text: Segmented, input: Segmented, index: int, at: int = 0, copy_at: int = 0) -> str:
    return _("Line {line} has “{found}” where the input has “{expected}”.").format(
        line=text.lines[index],
        found=quoted(text.sentence(index), copy_at),
        expected=quoted(input.sentence(index), at),
    )


def _foreign(text: Segmented, input: Segmented) -> str | None:
    """The refusal for a file of which hardly a phrase is in the input."""
    sampled = range(0, len(text), 1 + len(text) // 30)
    phrases = [sentence[len(sentence) // 3 :][:6] for sentence in map(text.sentence, sampled)]
    if sum(phrase in input.characters for phrase in phrases) > 0.2 * len(phrases):
        return None
    garbled = _is_garbled(text.sentence(0)[:60], input.sentence(0)[:60])
    return _contrast(text, input, 0) + " " + _(_GARBLED if garbled else _OTHER_TEXT)


def _is_garbled(found: str, expected: str) -> bool:
    return any(
        _alike(
            found, "".join(expected.encode(written, "ignore").decode(read, "ignore").split())[:60]
        )
        for written in ("utf-8", "gb18030", "cp950")
        for read in ("cp1252", "latin-1", "gb18030", "cp950")
        if written != read and not expected.isascii()
    )


def _alike(one: str, other: str) -> bool:
    return (
        LCSseq.normalized_similarity(one[:_SAMPLED_CHARACTERS], other[:_SAMPLED_CHARACTERS]) > 0.5
    )


def _is_out_of_order(text: Segmented, input: Segmented) -> bool:
    """Whether the sentences that differ are mostly the input's own, from other places."""
    strays = [copy for _index, _source, copy in islice(differing(input, text), _SAMPLED_SENTENCES)]
    known = set(strays).intersection(input.each_sentence())
    return 2 * sum(stray in known for stray in strays) >= len(strays)


def _misplaced(text: Segmented, input: Segmented) -> str:
    """What happens at the first line that is more than slightly changed."""
    for index, source, copy in differing(input, text):
        next_source, next_copy = input.sentence(index + 1), text.sentence(index + 1)
        if next_source and copy.startswith(source + next_source):
            message = _("Line {line} joins several lines of the input, from “{expected}” on.")
        elif next_copy and source.startswith(copy + next_copy):
            message = _("Line {line} holds only the start of the input's line “{expected}”.")
        elif copy == next_source or (not _alike(source, copy) and _alike(next_source, copy)):
            if source == next_copy:
                return _contrast(text, input, index)
            message = _("A line is missing: the input's “{expected}” should come at line {line}.")
        elif source == next_copy or (not _alike(source, copy) and _alike(source, next_copy)):
            message = _("Line {line} (“{found}”) is extra: the input has “{expected}” there.")
        elif _alike(source, copy):
            continue
        else:
            return _contrast(text, input, index)
        return message.format(line=text.lines[index], found=quoted(copy), expected=quoted(source))
    if len(text) < len(input):
        return _(
            "The file ends too soon, after line {line}. The input goes on with “{expected}” "
            "(lines missing: {count})."
        ).format(
            line=text.lines[-1],
            expected=quoted(input.sentence(len(text))),
            count=len(input) - len(text),
        )
    if len(text) > len(input):
        return _("Line {line} (“{found}”) is extra: the input ends before it.").format(
            line=text.lines[len(input)], found=quoted(text.sentence(len(input)))
        )
    return _contrast(text, input, next(differing(input, text))[0])


def _cause(old: str, new: str) -> str:
    if not new:
        is_punctuation = all(unicodedata.category(each)[0] in "PS" for each in old)
        return _PUNCTUATION if is_punctuation else _LEFT_OUT
    if not old:
        return _ADDED
    if unicodedata.normalize("NFC", old) == unicodedata.normalize("NFC", new):
        return _ACCENTS
    plain_old, plain_new = (unicodedata.normalize("NFKC", each) for each in (old, new))
    if plain_old.casefold() == plain_new.casefold():
        return _CASE if old.casefold() == new.casefold() else _WIDTH
    if "unk" in new.lower() or not new.strip("?\ufffd⁇"):
        return _UNKNOWN
    if len(old) == len(new) and all(map(_may_be_converted, old, new)):
        return _SCRIPT
    return _REPLACED


def _may_be_converted(old: str, new: str) -> bool:
    """GB2312 has no traditional forms and Big5 few simplified ones, so conversion crosses over."""
    return all("\u3400" <= each <= "\u9fff" for each in (old, new)) and any(
        bool(old.encode(standard, "ignore")) != bool(new.encode(standard, "ignore"))
        for standard in ("gb2312", "big5")
    )
