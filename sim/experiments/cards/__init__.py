"""What each card is worth, by one randomised experiment on all of them. docs/cards.md gives the method."""
