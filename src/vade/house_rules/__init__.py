"""Games that a GM has written: loading their files, their mistakes, and their bonuses."""
