"""The acts of play, and the moves that vade makes by itself."""
