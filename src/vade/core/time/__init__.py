"""The campaign's clock: dates, places, the sky, and what falls due."""
