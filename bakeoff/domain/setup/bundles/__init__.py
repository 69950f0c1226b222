"""A task as files: `task.yaml` and what it names, in a folder or a zip."""
