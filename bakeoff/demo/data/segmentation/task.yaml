slug: demo-segmentation
title: Chinese word segmentation (demo)
kind: segmentation
description: |
  Chinese is written without spaces. Put them in: given one sentence a line, return the same
  lines with a space between words.

  | Input | Run |
  |---|---|
  | 图书馆延长开放时间。 | 图书馆 延长 开放 时间 。 |

  Each corpus has a small segmented training file. Runs are ranked by word F. The baseline is
  maximal matching with the training words, and the topline the same with the test set's words.

  The sentences were written for this demo and model-labelled, following the Peking University
  conventions. They show how the site works and are too few to judge a real segmenter by.
significance: binomial
registration: open
tracks:
  - slug: closed
    kind: closed
    name: Closed
    rules: Learn from the corpus's own training file and from nothing else.
  - slug: open
    kind: open
    name: Open
    rules: Use any data or model, and declare it with each run.
corpora:
  - {slug: news, name: Local news, training: news/training.txt}
  - {slug: cooking, name: Home cooking, training: cooking/training.txt}
phases:
  - slug: test
    name: Test
    results: public
    data:
      news: {gold: news/gold.txt}
      cooking: {gold: cooking/gold.txt}
