"""Reads the bytes, text, TOML and JSON of a user's files, and words what is wrong with them."""
