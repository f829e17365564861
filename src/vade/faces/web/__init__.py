"""The live table: the GM's browser and the players' phones, over one campaign file."""

from vade.faces.web.server import serve

__all__ = ["serve"]
