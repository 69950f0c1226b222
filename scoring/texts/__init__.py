"""What the kinds that compare a written text with its references have in common."""
