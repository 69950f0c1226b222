"""Stand-ins for the characters that would stop pdfLaTeX. XeLaTeX and LuaLaTeX skip them."""

import unicodedata

#: LaTeX knows these, but its default encoding lacks them.
_IN_T1 = {
    '"': "textquotedbl",
    **dict(zip("ðÐþÞđĐŋŊ", ["dh", "DH", "th", "TH", "dj", "DJ", "ng", "NG"], strict=True)),
    "«": "guillemetleft",
    "»": "guillemetright",
    "‹": "guilsinglleft",
    "›": "guilsinglright",
    "„": "quotedblbase",
    "‚": "quotesinglbase",
}
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
#: Leaves alone what the document has set up already.
_STAND_IN = (
    r"\def\standin#1#2{\ifcsname u8:\detokenize{#1}\endcsname\else"
    r"\expandafter\def\csname u8:\detokenize{#1}\endcsname{#2}\fi}"
)


def with_stand_ins(source: str) -> str:
    """The source, with what it needs defined after its first line."""
    rare = sorted(each for each in set(source) if not each.isascii())
    lines = [
        rf"\ProvideTextCommandDefault{{\{name}}}{{\UseTextSymbol{{T1}}{{\{name}}}}}"
        for each, name in _IN_T1.items()
        if each in rare or f"\\{name}{{}}" in source
    ]
    if any(unicodedata.name(each, "").count("OGONEK") for each in rare):
        lines.append(r"\ProvideTextCommandDefault{\k}[1]{\UseTextAccent{T1}{\k}{#1}}")
    if rare:
        # The CJK package sets characters by itself, but only those with no definition.
        lines += [_STAND_IN, *(_stand_in(each) for each in rare if not _is_wide(each))]
        lines += [r"\ifdefined\CJKfamily\else", *map(_stand_in, filter(_is_wide, rare)), r"\fi"]
    if not lines:
        return source
    first, rest = source.split("\n", 1)
    guarded = [r"\ifdefined\Umathchar\else % For pdfLaTeX only.", *lines, r"\fi"]
    return "\n".join([first, r"\begingroup", *guarded, rest + r"\endgroup", ""])


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _stand_in(character: str) -> str:
    shown = rf"{{[U+{ord(character):04X}]}}"
    if character in _GREEK:
        name = unicodedata.name(character).split()[-1].lower().replace("lamda", "lambda")
        shown = rf"\ensuremath{{\{name.title() if character.isupper() else name}}}"
    return rf"\standin{{{character}}}{{{shown}}}%"
