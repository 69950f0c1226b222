"""On real runs, the halves of a program give nearly the verdicts of the built-in bootstrap."""

from itertools import combinations

import pytest

import scoring
from scoring.programs import environments, metadata, trees
from scoring.programs.batch import Batch
from tests.programs import COMMAND, needs_sandbox, program

MACRO_F = """
import sys
from collections import Counter
gold, run = (open(path).read().split() for path in sys.argv[1:3])
wanted, given = Counter(gold), Counter(run)
right = Counter(ours for ours, theirs in zip(gold, run) if ours == theirs)
each = [2 * right[label] / (wanted[label] + given[label]) for label in wanted]
print(f"macro_f: {sum(each) / len(each):.4f}")
"""


@needs_sandbox
@pytest.mark.parametrize(("items", "real", "disputed"), [(10_000, 21, 0), (1000, 19, 1)])
def test_macro_f_on_emoji(real_data, tmp_path, items, real, disputed):
    """All pairs differ on the whole test set, so its first items are the harder case."""

    def head(path):
        return scoring.File(path.name, b"\n".join(path.read_bytes().split(b"\n")[:items]))

    gold = head(real_data / "emoji-es/es_test.labels")
    # The eighth run has a line too many.
    sent = [*map(head, sorted(real_data.glob("emoji-es/runs/team0[1-7].txt")))]
    built_in = scoring.prepare("classification", gold)
    expected = [*map(built_in.score, sent)]

    packed = program(MACRO_F, COMMAND + "metrics: [{name: macro_f}]\nitems: lines\n")
    files, settings = metadata.read_program(packed, pytest.fail)
    scorer = scoring.prepare("program", gold, options=settings.model_dump(mode="json"))
    environment = environments.provide(settings, tmp_path)
    batch = Batch(files, settings, environment, trees.unpack(scorer.dataset.gold))
    runs = {file.name: trees.read_tree(file) for file in sent}
    found = [batch.result(scorer, runs[name], whole) for name, whole in batch.wholes(runs).items()]

    for ours, theirs in zip(found, expected, strict=True):
        assert ours.metrics["macro_f"] == round(theirs.metrics["macro_f"], 4)
        assert ours.warnings == []
    pairs = [
        [scoring.compare(results[first], results[second]) for results in (found, expected)]
        for first, second in combinations(range(len(sent)), 2)
    ]
    differing = [pair for pair in pairs if pair[0].significant != pair[1].significant]
    significant = sum(theirs.significant for _ours, theirs in pairs)
    assert (len(pairs), significant, len(differing)) == (21, real, disputed), differing
