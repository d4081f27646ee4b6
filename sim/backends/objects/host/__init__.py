"""Lets the engine play a game whose state lives on a heap and not in a block.

handles     what the engine holds of a session and of each state
entries     the functions that the engine calls, in word-level Python; they call the author's
bot_entries the same for an author's bot
inspection  those by which Python looks into a heap
units       a game's or a bot's translated code
contents    all that is put on a heap before play: constants, rules, parameters
space       one session's heap, as Python sees it
plain       an author's functions run by Python itself, on objects read from the heap
"""
