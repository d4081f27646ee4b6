"""Variant files, overrides and sheets in; checked arms out."""
