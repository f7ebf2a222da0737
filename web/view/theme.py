"""The canvas's colours. Each state also differs in line weight or dash, so none rests on colour alone."""

from dataclasses import replace

from pycollide.browser import Style

# name: (light, dark)
COLOURS = {
    "paper": ("#f8f9fb", "#14161c"),
    "grid": ("#e9ecf1", "#1e212a"),
    "ink": ("#1c2230", "#e8eaf0"),
    "grey": ("#6b7486", "#8891a5"),
    "blue": ("#3f5ae0", "#859bff"),
    "red": ("#e04a1f", "#ff8a63"),
    "green": ("#12855d", "#5fd6a6"),
    "gold": ("#b57a00", "#f0c44f"),
    "violet": ("#9043d6", "#c99bff"),
}
# A sprite's hitboxes, which lie over its art. None is the red of a contact.
HITBOX_COLOURS = [
    ("#3f5ae0", "#859bff"),
    ("#c9208f", "#ff86d0"),
    ("#12855d", "#5fd6a6"),
    ("#b57a00", "#f0c44f"),
    ("#0a86a8", "#5fd0f0"),
    ("#9043d6", "#c99bff"),
    ("#6b8a00", "#b8dc4a"),
    ("#8a5a3c", "#d9a888"),
]


class Theme:
    def __init__(self, dark: bool) -> None:
        colours = {name: pair[dark] for name, pair in COLOURS.items()}
        paper, grid, ink, grey, blue, red, green, gold, violet = colours.values()
        self.paper = paper
        self.grid = Style(stroke=grid)

        self.moving = Style(blue + "2e", blue, 1.5)
        self.static = Style(grey + "38", grey, 1.25)
        self.sensor = Style(gold + "26", gold, 1.5, (5, 3))
        self.hit = Style(red + "40", red, 2.5)
        self.hit_static = Style(red + "24", red, 2)
        self.hit_sensor = Style(red + "40", red, 2.5, (5, 3))
        self.disabled = Style(None, grey, 1.25, (2, 4))
        self.crowd = [Style(blue + "99"), Style(red)]  # thousands of outlines would be a blur, and slow
        self.tints = {name: Style(colour + "59", colour, 1.5) for name, colour in colours.items()}
        self.fills = {name: Style(colour) for name, colour in colours.items()}

        self._hitboxes = [pair[dark] for pair in HITBOX_COLOURS]

        self.joint = Style(paper, ink, 1.5)
        self.selected_joint = Style(blue, blue, 3)
        self.spoke = Style(stroke=grey, width=1.25)
        self.solid_side = Style(stroke=ink, width=3)
        self.selected = Style(stroke=ink, width=1.5)
        self.frame = Style(stroke=blue)
        self.marquee = Style(blue + "14", blue)
        self.handle = Style(paper, blue, 1.5)
        self.active_handle = Style(blue, paper, 1.5)
        self.midpoint = Style(blue + "99")
        self.guide = Style(stroke=grey, dash=(4, 4))

        self.label = Style(ink, paper, 4)
        self.faint_label = Style(grey, paper, 4)
        self.contact = Style(ink, paper, 1.5)
        self.arrow = Style(stroke=ink, width=1.75)
        self.ghost = Style(green + "14", green, 1.5, (5, 4))
        self.gap = Style(green, green, 1.75)
        self.ray = Style(stroke=gold, width=2)
        self.light = Style(gold + "24", gold + "99")
        self.faint_ray = Style(stroke=gold + "4d")

        self.bounds = Style(stroke=gold, dash=(3, 3))
        self.piece = Style(stroke=violet)
        self.cell = Style(stroke=violet + "66")
        self.pixels = Style(violet, paper, 0.75)
        self.axis = Style(stroke=grey)
        self.shadows = Style(stroke=blue, width=5), Style(stroke=violet, width=5)
        self.shadow_guides = Style(stroke=blue + "99", dash=(2, 4)), Style(stroke=violet + "99", dash=(2, 4))
        self.parts = Style(blue + "40", blue, 3), Style(violet + "40", violet, 3)
        self.shadow_overlap = Style(stroke=red, width=3)

    def hitbox_colour(self, number: int) -> str:
        return self._hitboxes[number % len(self._hitboxes)]

    @staticmethod
    def over_picture(style: Style) -> Style:
        """With a fill so faint that a sprite keeps its own colours."""
        return replace(style, fill=style.fill and style.fill[:7] + "14")
