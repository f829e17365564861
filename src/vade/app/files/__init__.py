"""A campaign as files: the list of them, their copies, their transcripts and links to a scene."""
