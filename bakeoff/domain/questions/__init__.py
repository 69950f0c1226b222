"""The organizers' own questions for teams and for runs, and the answers to them."""
