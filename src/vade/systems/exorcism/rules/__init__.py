"""The rules of Exorcism (X), as code."""
