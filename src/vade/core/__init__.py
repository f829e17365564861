"""What every game shares: dice, scenes, moves, time and views. No I/O and no game."""
