"""Creates teams and loads their runs from one archive, with no accounts."""
