"""Who takes part in a task, and what they are allowed."""
