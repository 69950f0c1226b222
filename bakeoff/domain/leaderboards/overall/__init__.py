"""The ranking of a subtask across its corpora, for each phase and track."""
