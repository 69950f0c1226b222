"""How runs differ: from each other, item by item, and from the gold."""
