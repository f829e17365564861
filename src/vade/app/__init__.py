"""What any face can ask for: a seat's view of a scene, and reports."""
