"""Setting a task up and correcting it: its parts, data, scoring and bundles."""
