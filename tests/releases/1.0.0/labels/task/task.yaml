slug: labels
title: Review sentiment
kind: labels
description: |
  Label each review as positive, neutral or negative. The reviews were written for this example
  and are model-labelled.
tracks:
  - {slug: open, kind: open}
corpora:
  - {slug: reviews, name: Reviews, training: reviews/training.txt}
phases:
  - slug: test
    data:
      reviews: {input: reviews/input.txt, gold: reviews/gold.txt}
