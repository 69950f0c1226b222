"""Every write and state change, one module per use. Functions authorise through `access`."""
