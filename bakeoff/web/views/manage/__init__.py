"""The pages from which organizers run a task."""
