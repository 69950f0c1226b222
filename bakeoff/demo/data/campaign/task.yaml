# The demo adds its descriptions, names and rules from bakeoff/demo/texts.py.
format: 2
slug: demo-campaign
title: Understanding reviews (demo)
subtasks:
  - {slug: sentiment, kind: classification}
  - {slug: names, kind: tagging}
tracks:
  - {slug: open, kind: open}
corpora:
  - {slug: restaurants, subtask: sentiment, training: restaurants/training.tsv, pattern: "restaurants*"}
  - {slug: hotels, subtask: sentiment, training: hotels/training.tsv, pattern: "hotels*"}
  - {slug: travel, subtask: names, training: travel/training.conll, pattern: "travel*"}
phases:
  - slug: test
    data:
      restaurants:
        input: restaurants/input.txt
        gold: restaurants/gold.txt
        categories: restaurants/categories.txt
      hotels: {input: hotels/input.txt, gold: hotels/gold.txt}
      travel: {input: travel/input.conll, gold: travel/gold.conll}
