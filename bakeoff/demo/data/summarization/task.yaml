slug: demo-summarization
title: News summarization (demo)
kind: summarization
description: |
  Summarize each short news story in about two sentences. Upload JSON Lines with the story's `id`
  and your summary as `text`, with a line break between its sentences.

  ```json
  {"id": "doc01", "text": "The ferry is back on Monday.\nFares stay the same."}
  ```

  Runs are ranked by ROUGE-2 F. The baseline is the first sentences of each story, and the topline
  the sentences that an oracle picks with the reference in hand.

  The stories are fiction written for this demo, and the references are model-labelled. They show
  how the site works and are too few to judge a real summarizer by.
significance: bootstrap
registration: open
tracks:
  - slug: open
    kind: open
    name: Open
    rules: Use any data or model, and declare it with each run.
corpora:
  - {slug: news, name: Local news}
phases:
  - slug: test
    name: Test
    results: public
    data:
      news: {input: news/sources.jsonl, gold: news/references.jsonl}
