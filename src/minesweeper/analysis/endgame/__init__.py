"""Perfect play, when few enough layouts are left to list them."""
