"""Help for a person: a hint before a move, and a review after the game."""
