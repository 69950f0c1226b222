"""Commands that talk to any Bakeoff site through its API. They import no Django."""
