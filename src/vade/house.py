"""What a house rule needs to become a vade system. See docs/house-rules.md."""

from vade.core.dice import Die
from vade.core.errors import BadInput, IllegalMove
from vade.core.events import Term
from vade.core.model import Model, field
from vade.core.moves import Move, Turn
from vade.core.scene import Character, Rulings, Scene
from vade.core.secrets import public, secret
from vade.core.shapes import Card, Fact, Grid, Meter
from vade.core.system import System
from vade.core.table import Table

__all__ = [
    "BadInput",
    "Card",
    "Character",
    "Die",
    "Fact",
    "Grid",
    "IllegalMove",
    "Meter",
    "Model",
    "Move",
    "Rulings",
    "Scene",
    "System",
    "Table",
    "Term",
    "Turn",
    "field",
    "public",
    "secret",
]
