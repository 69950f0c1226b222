"""Organizers' own scoring programs: read, run in a sandbox, and called on parts of a test set."""
