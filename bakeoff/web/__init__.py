"""The pages: a thin door onto the domain."""
