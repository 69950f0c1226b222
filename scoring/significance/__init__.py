"""Which differences are real: the two tests, and the groups and rank ranges they give."""
