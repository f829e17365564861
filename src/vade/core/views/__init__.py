"""What people are shown, and who may see it."""
