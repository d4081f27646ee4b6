"""What a study returns, and how its figures, comparisons and games are put into words."""
