"""Solving a game of Turns: tabulate its rules once, then go forwards or backwards over them."""
