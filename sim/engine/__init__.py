"""Plays games: compiled on threads, or step by step in plain Python."""
