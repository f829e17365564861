"""The fields of scenes and moves: declaring them, reading their values, and changing them."""
