"""From what a GM wrote, uploaded or typed to a checked scene, and from a line to a move."""
