"""Gold prepared for scoring, and a run's entities laid over it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring.kind import Array, Dataset
from scoring.kinds.tagging import lexicon
from scoring.kinds.tagging.lexicon import Lexicon
from scoring.kinds.tagging.options import TaggingOptions
from scoring.kinds.tagging.sentences import Sentences, Tags
from scoring.kinds.tagging.spans import Spans, spans_of


@dataclass(frozen=True, eq=False)
class Gold:
    """All that scoring shares between runs. It is never changed, so threads may share it."""

    sentences: Sentences
    words: Sequence[str]
    spans: Spans
    #: The tags have no prefixes, so each token is an entity.
    is_plain: bool
    #: The training data's entities; empty without training data.
    lexicon: Lexicon
    #: The code of each tag, and of each type.
    tag_codes: Mapping[str, int]
    type_codes: Mapping[str, int]
    #: For each token: its sentence, and the entity that starts at it, or else -1.
    sentence_at: Array
    entity_at: Array
    #: For each entity, whether the training data lacks it.
    is_oov: Array

    @classmethod
    def load(cls, dataset: Dataset) -> "Gold":
        options = TaggingOptions(**dataset.options)
        tags = Tags.of(
            [tag for tag in dataset.gold.decode().replace("\n", "\t").split("\t") if tag]
        )
        sentences = replace(Sentences.decode_input(dataset.input), tags=tags)
        spans, words = spans_of(sentences, options), sentences.words()
        known = lexicon.decode(dataset.training)
        entity_at = np.full(sentences.size, -1)
        entity_at[spans.starts] = np.arange(len(spans))
        return cls(
            sentences=sentences,
            words=words,
            spans=spans,
            is_plain=options.prefixes == "none",
            lexicon=known,
            tag_codes={name: code for code, name in enumerate(tags.names)},
            type_codes={name: code for code, name in enumerate(spans.types.names)},
            sentence_at=np.repeat(np.arange(len(sentences)), sentences.lengths),
            entity_at=entity_at,
            is_oov=np.array([bool(known) and text not in known for text in spans.texts(words)]),
        )


@dataclass(frozen=True, eq=False)
class Overlay:
    """How the entities of a run meet those of the gold."""

    #: The gold's types, then those that only the run has.
    names: Sequence[str]
    #: For each of the run's entities: its type among those, the gold's entity over the same
    #: tokens or else -1, and whether it is correct.
    types: Array
    twins: Array
    is_correct: Array
    #: For each of the gold's entities, whether the run has it.
    found: Array

    @classmethod
    def of(cls, spans: Spans, gold: Gold) -> "Overlay":
        names = [*gold.type_codes, *sorted(set(spans.types.names) - gold.type_codes.keys())]
        codes = {name: code for code, name in enumerate(names)}
        types = np.array([codes[name] for name in spans.types.names], np.intp)[spans.types.codes]
        twins = gold.entity_at[spans.starts]
        twins[gold.spans.ends[twins] != spans.ends] = -1
        is_correct = (twins >= 0) & (gold.spans.types.codes[twins] == types)
        found = np.zeros(len(gold.spans), bool)
        found[twins[is_correct]] = True
        return cls(names, types, twins, is_correct, found)
