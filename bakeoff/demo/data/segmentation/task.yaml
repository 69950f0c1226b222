# The demo adds its descriptions, names and rules from bakeoff/demo/texts.py.
slug: demo-segmentation
title: Chinese word segmentation (demo)
kind: segmentation
significance: binomial
registration: open
tracks:
  - {slug: closed, kind: closed}
  - {slug: open, kind: open}
corpora:
  - {slug: news, training: news/training.txt}
  - {slug: cooking, training: cooking/training.txt}
questions:
  - {slug: word-list, label: Word list, kind: yes-no, shown: true}
phases:
  - slug: test
    results: public
    data:
      news: {gold: news/gold.txt}
      cooking: {gold: cooking/gold.txt}
