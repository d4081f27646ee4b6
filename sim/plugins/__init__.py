"""Finds and loads games and bots: installed ones, and those in a designer's own files."""
