"""Boards: keeping them up, computing their rankings, reading and releasing them."""
