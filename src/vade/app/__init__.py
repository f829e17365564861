"""What any face can ask for: a seat's view of a scene, reports, and workers to solve in."""
