# The demo adds its descriptions, names and rules from bakeoff/demo/texts.py.
slug: demo-summarization
title: News summarization (demo)
kind: summarization
significance: bootstrap
registration: open
tracks:
  - {slug: open, kind: open}
corpora:
  - {slug: news}
phases:
  - slug: test
    results: public
    data:
      news: {input: news/sources.jsonl, gold: news/references.jsonl}
