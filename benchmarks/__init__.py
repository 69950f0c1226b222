"""Measurements for the docs. Each module with a `run(data)` function is one benchmark."""
