"""Odds, plans, rules and the campaign, as shapes for any face to draw."""
