"""The rules of Assuaging (A), as code."""
