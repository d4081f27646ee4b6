"""The search for decks and plans. docs/strategies.md gives the method."""
