"""Reads a Codabench or CodaLab bundle as if it came with a task file."""
