format: 2
slug: demo-campaign
title: Understanding reviews (demo)
description: |
  A campaign of two subtasks. In **Sentiment**, label each review `positive` or `negative`, one label
  a line. In **Names**, tag the places, venues and dishes in travel notes, in CoNLL columns.

  The restaurant reviews are about the food or the service, and each of those has a board of its own.
  The overall ranking of Sentiment is the mean over its two corpora.

  The texts are fiction written for this demo, and are model-labelled. They show how the site works
  and are too few to judge a real system by.
subtasks:
  - {slug: sentiment, kind: classification}
  - {slug: names, kind: tagging}
tracks:
  - slug: open
    kind: open
    rules: Use any data or model, and declare it with each run.
corpora:
  - {slug: restaurants, subtask: sentiment, training: restaurants/training.tsv, pattern: "restaurants*"}
  - {slug: hotels, subtask: sentiment, training: hotels/training.tsv, pattern: "hotels*"}
  - {slug: travel, name: Travel notes, subtask: names, training: travel/training.conll, pattern: "travel*"}
phases:
  - slug: test
    data:
      restaurants:
        input: restaurants/input.txt
        gold: restaurants/gold.txt
        categories: restaurants/categories.txt
      hotels: {input: hotels/input.txt, gold: hotels/gold.txt}
      travel: {input: travel/input.conll, gold: travel/gold.conll}
