"""The demo: two small model-labelled tasks, and real little systems that take part."""
