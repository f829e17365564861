"""What each seat may know and do, and the opening of secrets (T9, T15, T18)."""
