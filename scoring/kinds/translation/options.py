"""The choices that a translation task makes."""

from typing import Literal

from pydantic import Field, PositiveInt
from pydantic.json_schema import SkipJsonSchema

from scoring.language import gettext_noop
from scoring.texts.options import SparingOptions


class TranslationOptions(SparingOptions):
    """All else is as sacreBLEU has it by default."""

    omitted = ("nrefs",)

    tokenizer: Literal["auto", "13a", "zh", "intl", "char", "none"] = Field(
        default="auto",
        title=gettext_noop("Tokenizer"),
        description=gettext_noop(
            "How sacreBLEU splits words for BLEU; chrF needs no tokenizer. “13a” is its default, "
            "“zh” is for Chinese, “intl” knows all punctuation, “char” takes every character, and "
            "“none” splits at spaces. “auto” picks “zh” for Chinese references, or else “13a”."
        ),
    )
    #: The references of each segment, or "var" if their number varies. The gold decides it.
    nrefs: SkipJsonSchema[PositiveInt | Literal["var"] | None] = None
