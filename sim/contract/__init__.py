"""What a game or a bot is written against. Nothing here imports Numba or NumPy."""
