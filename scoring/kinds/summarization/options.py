"""The choices that a summarization task makes."""

import re
from typing import Any, Literal

from pydantic import Field, field_validator
from pydantic_core import PydanticCustomError

from scoring.language import gettext as _
from scoring.language import gettext_noop
from scoring.texts.options import SparingOptions

EXTRAS = ("3", "4", "SU4")


class RougeOptions(SparingOptions):
    """With their defaults and English references, scores are those of rouge-score."""

    omitted = ("extra",)

    stem: bool = Field(
        default=False,
        title=gettext_noop("Stemming"),
        description=gettext_noop(
            "Match English words of over three letters by their Porter stems, so that “opened” "
            "matches “opens”."
        ),
    )
    tokenizer: Literal["auto", "ascii", "unicode", "characters"] = Field(
        default="auto",
        title=gettext_noop("Tokenizer"),
        description=gettext_noop(
            "“ascii” keeps a to z and digits, as rouge-score does. “unicode” reads any script, "
            "a character at a time where words are not spaced. “characters” takes every "
            "character as it stands. “auto” picks “ascii” or “unicode” to suit the references."
        ),
    )
    references: Literal["best", "pooled"] = Field(
        default="best",
        title=gettext_noop("Several references"),
        description=gettext_noop(
            "“best” takes the reference with the highest F, as rouge-score does. “pooled” adds "
            "up matches and lengths over all of them, as ROUGE-1.5.5 does."
        ),
    )
    sentences: Literal["newline", "auto"] = Field(
        default="newline",
        title=gettext_noop("Sentence breaks"),
        description=gettext_noop(
            "“newline” ends a sentence at each line break. “auto” ignores line breaks and goes "
            "by punctuation, which ranking by ROUGE-Lsum requires."
        ),
    )
    max_words: int | None = Field(
        default=None,
        ge=1,
        le=1_000_000,
        title=gettext_noop("Length limit"),
        description=gettext_noop(
            "Score only this many tokens of each summary. Ranking by recall requires a limit."
        ),
    )
    extra: str | None = Field(
        default=None,
        title=gettext_noop("More variants"),
        description=gettext_noop(
            "Any of 3, 4 and SU4, with commas between them. They add ROUGE-3, ROUGE-4 and "
            "ROUGE-SU4 to the scores."
        ),
    )

    @property
    def extras(self) -> list[str]:
        return self.extra.split(",") if self.extra else []

    @field_validator("extra", mode="before")
    @classmethod
    def _read_extra(cls, value: Any) -> str | None:
        """One spelling for each choice, so that equal choices have equal signatures."""
        typed = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        names = set(re.findall(r"[^\s,;]+", re.sub("ROUGE-?", "", typed.upper())))
        if not names <= {*EXTRAS, "NONE", "NULL"}:
            raise PydanticCustomError("extra", _("Choose any of 3, 4 and SU4, as in “3,SU4”"))
        return ",".join(name for name in EXTRAS if name in names) or None

    @field_validator("max_words", mode="before")
    @classmethod
    def _read_limit(cls, value: Any) -> Any:
        # As text, True is refused. As it stands, it would pass for a limit of one word.
        typed = str(value).strip().lower()
        return None if typed in ("", "none", "null") else typed
