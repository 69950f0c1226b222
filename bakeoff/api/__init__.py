"""The API: a thin door onto the domain."""
