"""Scoring runs: an evaluation's life, and what a scorer needs and leaves."""
