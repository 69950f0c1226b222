"""The LaTeX around the tables: the main file, the methods and the teams' descriptions."""

import re
from collections.abc import Sequence

from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from bakeoff.reports.exports.latex import escape
from bakeoff.reports.paper.chapters import Chapter
from bakeoff.reports.paper.figures import Figure
from bakeoff.reports.paper.systems import Entrant
from bakeoff.reports.tables.overview import Standings
from bakeoff.reports.tables.overview import methods as wording

_CJK = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")


def main(standings: Standings, chapters: Sequence[Chapter]) -> str:
    phase = standings.phase
    state = _("{phase}: official results") if phase.is_frozen else _("{phase}: provisional results")
    body = [*map(_chapter, chapters), r"\input{systems.tex}"]
    context = {
        "title": escape(phase.task.title),
        "subtitle": escape(state.format(phase=standings.name)),
        "table_name": escape(_("Table")),
        "figure_name": escape(_("Figure")),
        "body": "\n".join(body),
    }
    return render_to_string("paper/main.tex", context)


def fonts(text: str) -> str:
    """The preamble that finds a font for every character of `text`."""
    rare = sorted(each for each in set(text) if not each.isascii())
    context = {
        "in_chinese": get_language().startswith("zh"),
        "cjk": [f"{ord(each):X}" for each in rare if _CJK.match(each)],
        "others": [f"{ord(each):X}" for each in rare if not _CJK.match(each)],
    }
    return render_to_string("paper/fonts.tex", context)


def methods(standings: Standings) -> str:
    signatures = []
    for corpus, own, others in wording.signatures(standings):
        lines = [rf"\item[{{{escape(corpus)}}}] \texttt{{{escape(own)}}}"]
        lines += [rf"{escape(label)}: \texttt{{{escape(text)}}}" for label, text in others]
        signatures.append("\\newline\n".join(lines))
    listed = [r"\begin{description}\raggedright\small", *signatures, r"\end{description}"]
    return "\n".join([escape(wording.paragraph(standings)), *listed]) + "\n"


def descriptions(entrants: Sequence[Entrant]) -> str:
    """Each team's affiliation, description and declared resources."""
    blocks = [_section(_("Systems"))] if entrants else []
    for entrant in entrants:
        blocks.append(rf"\subsection*{{{escape(entrant.name)}}}")
        if entrant.affiliation:
            blocks.append(rf"\textit{{{escape(entrant.affiliation)}}}")
        blocks += _paragraphs(entrant.description or _("The team gave no description."))
        blocks += _resources(entrant)
    return "\n\n".join(blocks) + "\n"


def _resources(entrant: Entrant) -> list[str]:
    """Each declaration once, with the boards that it was made for."""
    blocks = []
    for text, names in entrant.resources.items():
        lead = _("Resources ({boards}):").format(boards=", ".join(names))
        first, *rest = _paragraphs(text)
        blocks += [rf"\textit{{{escape(lead)}}} {first}", *rest]
    return blocks


def _paragraphs(text: str) -> list[str]:
    """Paragraphs, in which each item of a list keeps a line of its own."""
    return [escape(part) for part in re.split(r"\n\s*\n|\n(?=\s*(?:[-*+]|\d+\.) )", text)]


def _chapter(chapter: Chapter) -> str:
    """A section with subsections or, for a phase's only subtask, just sections."""
    level = "subsection" if chapter.title else "section"
    lines = [_section(chapter.title)] if chapter.title else []
    lines += [_section(_("Methods"), level), rf"\input{{{chapter.methods}}}"]
    for section in chapter.sections:
        lines.append(_section(section.title, level))
        lines += [rf"\input{{tables/{table.name}.tex}}" for table in section.tables]
    if chapter.figures:
        lines += [_section(_("Plots"), level), *map(_figure, chapter.figures)]
    return "\n".join(lines)


def _section(title: str, level: str = "section") -> str:
    return f"\n\\{level}{{{escape(title)}}}"


def _figure(figure: Figure) -> str:
    return rf"\plot{{{figure.path}.pdf}}{{{escape(figure.caption)}}}"
