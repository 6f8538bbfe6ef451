"""Rating a guess by the state that it would leave the game in."""
