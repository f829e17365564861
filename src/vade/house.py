"""What a house rule needs to become a vade system. See docs/house-rules.md."""

from vade.core.dice.rolls import Die
from vade.core.errors import BadInput, IllegalMove
from vade.core.moves import Turn
from vade.core.scene import Character, Rulings, Scene
from vade.core.schema.fields import Model, field
from vade.core.system import System
from vade.core.table import Table
from vade.core.views.actions import Action, Edit
from vade.core.views.log import Term
from vade.core.views.shapes import Card, Fact, Grid, Meter
from vade.core.views.visibility import public, secret
from vade.house_rules.bonuses import Move

__all__ = [
    "Action",
    "BadInput",
    "Card",
    "Character",
    "Die",
    "Edit",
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
