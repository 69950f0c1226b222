slug: similarity
title: Sentence similarity
kind: similarity
description: |
  Rate each pair of sentences from 0 (unrelated) to 5 (the same meaning). The sentences were written
  for this example and are model-labelled.
tracks:
  - {slug: open, kind: open}
corpora:
  - {slug: pairs, name: Everyday sentences, training: pairs/training.txt}
phases:
  - slug: test
    data:
      pairs: {input: pairs/input.txt, gold: pairs/gold.txt}
