"""Which differences are real: the methods, and the groups and rank ranges they give."""
