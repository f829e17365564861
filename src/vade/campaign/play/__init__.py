"""What each entry of the journal does to a scene, and taking it back."""
