"""Sprite sheets: a plain grid, or the JSON of Aseprite and TexturePacker."""
