"""The built-in games. Each is written against the public API alone."""
