"""Which labels a run gives in place of which."""

from collections import Counter
from itertools import product

from scoring.analysis import Table, Value
from scoring.files.file import shortened
from scoring.kinds.classification.dataset import Gold
from scoring.kinds.classification.labelling import Labelling
from scoring.language import gettext as _

#: How often the gold has the first code where the run has the second.
Pairs = Counter[tuple[int, int]]

_NONE, _OTHER = -1, -2
_MOST_CLASSES = 20
_ROWS = 15
#: An item with more pairs of a missed and a spurious label says nothing of any one pair.
_MOST_PAIRS = 25


def pairs(run: Labelling, gold: Gold) -> Pairs:
    """Of a set of labels, each missed one is paired with each spurious one."""
    counts: Pairs = Counter()
    for at in range(len(run)):
        wanted, given = set(gold.labels[at]), set(run[at])
        missed, spurious = wanted - given, given - wanted
        counts.update((code, code) for code in wanted & given)
        if 0 < len(missed) * len(spurious) <= _MOST_PAIRS:
            counts.update(product(missed, spurious))
        else:
            counts.update([*product(missed, [_NONE]), *product([_NONE], spurious)])
    return counts


def matrix(pairs: Pairs, gold: Gold) -> Table:
    """Of many classes, those with the most mistakes. The rest share a row and a column."""
    mistakes: Counter[int] = Counter()
    for (wanted, given), count in pairs.items():
        for code in {wanted, given} - {_NONE}:
            mistakes[code] += count * (wanted != given)
    shown = sorted(sorted(mistakes, key=lambda code: (-mistakes[code], code))[:_MOST_CLASSES])
    kept = {code: code for code in (*shown, _NONE)}
    cells: Pairs = Counter()
    for (wanted, given), count in pairs.items():
        cells[kept.get(wanted, _OTHER), kept.get(given, _OTHER)] += count
    down, across = (
        [*shown, *(code for code in (_OTHER, _NONE) if code in side)]
        for side in ({wanted for wanted, _given in cells}, {given for _wanted, given in cells})
    )
    rows: list[list[Value]] = [
        [name(gold, wanted), *(cells.get((wanted, given)) for given in across)] for wanted in down
    ]
    notes = [_("Rows are the gold's labels, and columns the run's.")]
    if gold.multilabel:
        notes.append(_("Each label that an item misses is paired with each that it has wrongly."))
    if len(shown) < len(mistakes):
        note = _("The {shown} classes with the most mistakes, of {count}.")
        notes.append(note.format(shown=len(shown), count=len(mistakes)))
    columns = [_("Gold"), *(name(gold, code, 16) for code in across)]
    return Table(_("Confusion matrix"), columns, rows, " ".join(notes))


def commonest(pairs: Pairs, gold: Gold) -> Table:
    wrong = sorted((-count, *pair) for pair, count in pairs.items() if pair[0] != pair[1])
    rows: list[list[Value]] = [
        [name(gold, wanted), name(gold, given), -count] for count, wanted, given in wrong[:_ROWS]
    ]
    return Table(_("Commonest confusions"), [_("Gold"), _("Run"), _("Items")], rows)


def name(gold: Gold, code: int, width: int = 60) -> str:
    if code < 0:
        return _("(no label)") if code == _NONE else _("(other classes)")
    return shortened(gold.classes.names[code], width)
