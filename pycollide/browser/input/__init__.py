"""The keyboard, fingers, the mouse and gamepads, as state that a game reads in each update."""
