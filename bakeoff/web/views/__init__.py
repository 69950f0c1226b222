"""Plain function views, one module per noun."""
