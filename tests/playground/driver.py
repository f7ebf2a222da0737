"""Works the playground as a user does: by pointer, keys and labelled controls, in world coordinates."""

import json
import os
from pathlib import Path

from playwright.sync_api import expect

import pycollide as pc
from tests.support.browser import pixel
from web.scenes import EXAMPLES
from web.storage.scene_text import read_scene

FIXTURES = Path(__file__).parents[1] / "formats" / "fixtures"
FIRST_RELEASE, SECOND_RELEASE, SECOND_RELEASE_HEAVY = (
    json.loads(Path(__file__).with_name("stored").joinpath(f"{name}.json").read_text())
    for name in ("first_release", "second_release", "second_release_heavy")
)
IN_FIREFOX = os.environ.get("PLAYGROUND_BROWSER") == "firefox"
# Firefox's driver points at whole pixels only, so there a unit is a pixel, about the same middle.
VIEW = {"bounds": [-44, -55, 744, 655] if IN_FIREFOX else [0, 0, 700, 600]}


DROP = """([clientX, clientY, files]) => {
    const dataTransfer = new DataTransfer();
    for (const [name, hex] of files) {
        const bytes = Uint8Array.from(hex.match(/../g) ?? [], pair => parseInt(pair, 16));
        dataTransfer.items.add(new File([bytes], name));
    }
    canvas.dispatchEvent(new DragEvent("drop", { dataTransfer, clientX, clientY, bubbles: true }));
}"""
DOUBLE_CLICK = "place => canvas.dispatchEvent(new MouseEvent('dblclick', place))"


def scene(*bodies, **settings):
    return json.dumps({"format": "pycollide", "version": 1, "bodies": bodies, "view": VIEW, **settings})


def body(name, shape, position, **settings):
    return {"name": name, "shape": shape.to_dict(), "position": position, **settings}


BALL = body("ball", pc.Circle(0, 0, 40), (150, 300))
BOX = body("box", pc.Rect(-60, -60, 120, 120), (450, 300))


def is_red(colour):
    return colour[0] > colour[2] + 20


def is_blue(colour):
    return colour[2] > colour[0] + 20


class Playground:
    def __init__(self, page):
        self.page = page

    def load(self, *bodies, **settings):
        self.page.evaluate("text => playground.load(text)", scene(*bodies, **settings))
        self.page.locator("#canvas").focus()
        self.settle()

    def open_example(self, name):
        self.page.locator("#scene-menu").click()
        self.page.locator(f"#examples a[href='?scene={name}']").click()
        expect(self.page.locator("#scene-title")).to_have_text(EXAMPLES[name].title)
        self.settle()

    def settle(self):
        """Wait until what has been asked for is drawn."""
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def stats(self):
        return self.page.evaluate("playground.stats()")

    def world(self):
        return pc.World.from_json(self.page.evaluate("playground.save()"))

    def hitboxes(self, name):
        """A sprite's {name: shape} for each frame, about its pivot."""
        document = read_scene(self.page.evaluate("playground.save()"), "")
        picture = document.pictures[document.world.find(name=name)[0].id]
        return [picture.shapes(index) for index in range(len(picture.reel.stills))]

    def stored(self):
        """The text of the open scene's entry in localStorage."""
        expect(self.page.locator("#kept")).to_have_text("Saved in this browser")
        id = "new URLSearchParams(location.search).get('mine')"
        return self.page.evaluate(f"localStorage['pycollide.scene.' + {id}]").partition("\n")[2]

    def reopen(self):
        """Read the scene from storage again, as a reload does, without the wait for Python to start."""
        expect(self.page.locator("#kept")).to_have_text("Saved in this browser")
        self.go_to(self.page.url)
        expect(self.page.locator("#kept")).to_have_text("Saved in this browser")

    def go_to(self, address):
        """By way of an example, so that the status changes once the scene is there."""
        script = "to => { history.pushState(null, '', to); dispatchEvent(new PopStateEvent('popstate')) }"
        self.page.evaluate(script, "?scene=sat")
        expect(self.page.locator("#kept")).to_have_text("Example")
        self.page.evaluate(script, address)
        expect(self.page.locator("#kept")).not_to_have_text("Example")
        self.page.locator("#canvas").focus()
        self.settle()

    def own_scenes(self):
        self.page.locator("#scene-menu").click()
        names = self.page.locator("#own-scenes a b").all_inner_texts()
        self.press("Escape")
        return names

    def play_for(self, frames):
        self.page.evaluate("playground.play(true)")
        self.page.wait_for_function(
            "end => playground.stats().frame >= end", arg=self.stats()["frame"] + frames
        )
        self.page.evaluate("playground.play(false)")
        self.settle()

    def body(self, name):
        (found,) = self.world().find(name=name)
        return found

    def names(self):
        return [body.name for body in self.world()]

    def wait_for_body(self, name):
        script = "name => JSON.parse(playground.save()).bodies.some(body => body.name == name)"
        self.page.wait_for_function(script, arg=name, polling=100)
        self.settle()

    def on_screen(self, point):
        return self.page.evaluate("([x, y]) => playground.toScreen(x, y)", list(point))

    def length_of(self, pixels):
        return pixels / (self.on_screen((1, 0))[0] - self.on_screen((0, 0))[0])

    def colour_at(self, point):
        self.settle()
        (x, y), corner = self.on_screen(point), self.page.locator("#canvas").bounding_box()
        return pixel(self.page, x - corner["x"], y - corner["y"])

    def wait_for_colour(self, point, colour):
        """Pictures load in the background. A body's faint fill lies over them."""
        script = """([point, colour]) => {
            const [x, y] = playground.toScreen(...point), corner = canvas.getBoundingClientRect();
            const seen = canvas.getContext("2d").getImageData(x - corner.x, y - corner.y, 1, 1).data;
            return colour.every((value, index) => Math.abs(value - seen[index]) < 30);
        }"""
        self.page.wait_for_function(script, arg=[list(point), list(colour)], polling=50, timeout=30_000)

    def click(self, point, **options):
        self.page.mouse.click(*self.on_screen(point), **options)

    def double_click(self, point):
        x, y = self.on_screen(point)
        self.page.mouse.dblclick(x, y)
        if IN_FIREFOX:  # whose driver sends two single clicks
            self.page.evaluate(DOUBLE_CLICK, {"clientX": x, "clientY": y})

    def drag(self, start, *path, release=True):
        self.page.mouse.move(*self.on_screen(start))
        self.page.mouse.down()
        for point in path:
            self.page.mouse.move(*self.on_screen(point), steps=3)
        if release:
            self.page.mouse.up()

    def drag_from_palette(self, label, point):
        self.button(label).hover()
        self.page.mouse.down()
        self.page.mouse.move(*self.on_screen(point), steps=4)
        self.page.mouse.up()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def button(self, label):
        return self.page.get_by_role("button", name=label, exact=True)

    def field(self, label):
        return self.page.locator(".form").get_by_label(label, exact=True)

    def half_type(self, label, value):
        if IN_FIREFOX:  # whose driver would add to the number that is there
            self.field(label).focus()
            self.press("Control+a", "Delete")
        self.field(label).fill(str(value))

    def type_in(self, label, value):
        self.half_type(label, value)
        self.field(label).blur()

    def fact(self, term):
        return self.page.locator(f"#right dt:text-is('{term}') + dd")

    def from_menu(self, label):
        self.button("File").click()
        self.page.locator("#file-menu").get_by_role("button", name=label).click()

    def copied_text(self):
        text = self.page.locator("#copied[open] textarea").input_value()
        self.press("Escape")
        return text

    def drop(self, *paths, at=(350, 300)):
        """Drop real files or folders, through the browser's own drag and drop."""
        x, y = self.on_screen(at) if at else (640, 400)
        if IN_FIREFOX:  # whose driver has no drag and drop, so the page is handed the files
            files = [[path.name, path.read_bytes().hex()] for path in paths]
            self.page.evaluate(DROP, [round(x), round(y), files])
            return
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        session = self.page.context.new_cdp_session(self.page)
        for kind in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": kind, "x": x, "y": y, "data": data})
        session.detach()


def run_code(code):
    names = {}
    exec(code, names)
    return names
