"""The built-in kinds of task. Each is registered as a plug-in would be."""
