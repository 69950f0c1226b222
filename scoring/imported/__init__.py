"""Scores that were made elsewhere, such as human ratings: their table, and their means."""
