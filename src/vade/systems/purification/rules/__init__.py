"""The rules of Purification (U), as code."""
