"""Results as tables: a board for its page, and the overview of a phase."""
