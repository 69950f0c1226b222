"""Notices the special tokens that a model's output keeps when it is not detokenized."""

from collections.abc import Callable, Iterable

from scoring.files.records_fields import quoted
from scoring.language import gettext as _

_NAMES = ("pad", "unk", "eos", "bos", "mask")
#: By a character that they hold, since a search for one character is the quickest.
_TOKENS = {
    "<": (
        *(f"<{name}>" for name in (*_NAMES, "s", "/s", "end_of_turn")),
        *(f"<|{name}|>" for name in ("endoftext", "im_end", "eot_id", "end_of_text")),
        "<extra_id_0>",
    ),
    "[": ("[CLS]", "[SEP]", "[PAD]", "[UNK]", "[MASK]"),
    "@": ("@@ ",),
    "#": (" ##",),
    "▁": ("▁",),
    "Ġ": (" Ġ",),
    "|": (" ||| ",),
}


def warn_of_decoder_tokens(texts: Iterable[str], warn: Callable[[str], None]) -> None:
    whole = "\n".join(texts)
    likely = [token for sign, tokens in _TOKENS.items() if sign in whole for token in tokens]
    if found := [token for token in likely if token in whole]:
        message = _(
            "The texts hold tokens that a decoder leaves behind: {tokens}. They were scored as "
            "they stand. Skip special tokens and join word pieces when you decode."
        )
        warn(message.format(tokens=quoted(found, 10)))
