"""Exact odds, best play and planning, for any system that states its problem."""
