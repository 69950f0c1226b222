"""Background work: the runner that finds it, and the child process that does the scoring."""
