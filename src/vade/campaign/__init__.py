"""The campaign: its file, its journal, its characters and its clock. All play goes through it."""
