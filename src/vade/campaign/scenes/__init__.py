"""Scenes as the campaign keeps them: running, finished, prepared or only asked about."""
