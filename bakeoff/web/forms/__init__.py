"""Forms read and check what people type. They write nothing."""
