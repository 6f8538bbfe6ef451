"""What every front end needs: the meaning of a click, one agent move, odds to show, a clock."""
