"""The ideas behind a good guess."""
