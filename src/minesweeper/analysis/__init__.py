"""How likely each cell is to hold a mine, exactly. ``odds`` is the public face."""
