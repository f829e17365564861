"""The rules of Possession (P), as code."""
