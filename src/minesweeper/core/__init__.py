"""The rules of the game. Import each name from its module, so that layers stay checkable."""
