"""Dice: rolling them, reading typed ones, and trying every way that they can fall."""
