"""Scores that were made elsewhere, as further columns of a test set's boards."""
