"""What Python's operators and built-in types do, on words.

It is written in the word-level Python that `assembly.word_level` describes, and is compiled once for all games.
"""
