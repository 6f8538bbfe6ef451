"""Playing games with strategies, and measuring how well they do."""
