"""Runs: sending them, counting them, and which is primary."""
