"""The live table: the GM's browser and the players' phones, over one campaign file."""
