"""The faces turn input into moves and views into pixels. They hold no rules and name no game."""
