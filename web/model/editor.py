"""The playground's state: the document, the script that drives it, and what is worked out from them."""

import math
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

import pycollide as pc
from web.explain.pair import Pair, is_empty, neighbour, partners, why_passed, why_untested
from web.explain.steps import Steps
from web.model.animation import animate
from web.model.bodies import Box, Vec, around, grown, middle, rect_of
from web.model.document import Document
from web.model.pull import Pull
from web.scenes.scene import Scene

T = TypeVar("T")

THIN = pc.Point, pc.Segment, pc.Chain
OVERLAYS = {
    "art": "Art",
    "contacts": "Contacts",
    "joints": "Joints",
    "names": "Names",
    "bounds": "Bounding boxes",
    "circles": "Bounding circles",
    "pieces": "Convex pieces",
    "pixels": "Overlapping pixels",
    "partition": "Broad phase cells",
}


class Editor:
    def __init__(self) -> None:
        self.snap = False
        self.snap_step = 10.0
        self.solid = False
        self.joint_kind = "pin"  # what the Joint tool makes
        self.view: Box = (0, 0, 960, 600)  # what the camera shows
        self.pixel = 1.0  # a screen pixel, in world units
        self.pointer: Vec | None = None
        self.held: set[str] = set()  # keys that are down
        self._tapped: set[str] = set()
        self.draw_ms = 0.0
        self.on_playing: Callable[[bool], None] = lambda playing: None
        self.on_rebuild: Callable[[], None] = lambda: None  # opens the example afresh, with its controls kept
        self.open(Document(pc.World(), "Untitled"), Scene())

    def open(self, document: Document, scene: Scene) -> None:
        self.document, self.scene, scene.editor, document.script = document, scene, self, scene
        self.overlays = {"art", "contacts", "joints", *scene.overlays}
        self.axis = scene.axis  # the separating axis on show, from 1; 0 shows none
        self._playing = False
        self.pull: Pull | None = None
        self._cache: dict[str, tuple[object, Any]] = {}
        self._stepped = -1  # the revision that the latest step made
        scene.attach(document.world)
        self.wanted_view: Box | None = document.view or scene.bounds or self.whole_view()
        if not document.selection:
            document.select(body for name in scene.selects for body in self.world.find(name=name))

    @property
    def world(self) -> pc.World:
        return self.document.world

    @property
    def playing(self) -> bool:
        return self._playing

    @playing.setter
    def playing(self, playing: bool) -> None:
        self._playing = playing
        self.on_playing(playing)

    def press_key(self, key: str) -> None:
        self.held.add(key)
        self._tapped |= {key} if self._playing else set()

    @property
    def keys(self) -> set[str]:
        """For games: the keys that are down, or were tapped since the last step."""
        return self.held | self._tapped

    def step(self, dt: float) -> None:
        document = self.document
        document.run()
        try:
            animate(document, dt)
            with self.pull.acting(self.world) if self.pull and self.pull.holds else nullcontext():
                contacts = self.scene.update(self.world, dt)
        finally:
            self._tapped.clear()
            document.touch()
        self._cache["contacts"], self._stepped = (document.revision, contacts), document.revision

    @property
    def has_stepped(self) -> bool:
        """Whether `contacts` are those of a step, which gives each pair as it met."""
        return self._stepped == self.document.revision

    def cached(self, name: str, key: object, work: Callable[[], T]) -> T:
        """The result of `work`, worked out again only when `key` changes."""
        if name not in self._cache or self._cache[name][0] != key:
            self._cache[name] = key, work()
        return cast(T, self._cache[name][1])

    @property
    def contacts(self) -> pc.Contacts:
        return self.cached("contacts", self.document.revision, lambda: self.scene.look(self.world))

    @property
    def pair(self) -> Pair | None:
        """Two selected bodies, or one and its neighbour."""
        return self.cached("pair", (self.document.revision, *self.document.selection[:3]), self._find_pair)

    @property
    def steps(self) -> Steps | None:
        pair = self.pair
        return self.cached("steps", pair, lambda: Steps(pair) if pair else None)

    def _find_pair(self) -> Pair | None:
        document = self.document
        if len(document.selection) > 2:
            return None
        match document.selected:
            case [a, b] if not (is_empty(a.shape) or is_empty(b.shape)):
                return Pair(document, a, b)
            case [a] if not is_empty(a.shape):
                touching = self.contacts.between(a)
                deepest = touching[int(touching.depths.argmax())].b if touching else None
                other = deepest if deepest and deepest.alive else self._neighbour(a)
                return Pair(document, a, other) if other else None
        return None

    def _neighbour(self, body: pc.Body) -> pc.Body | None:
        """One that it is joined to or ignores comes last, as it may overlap that one all the time."""
        world, reach = self.world, 400 * self.pixel
        besides = partners(world, body)
        other = neighbour(world, body, reach, besides)
        return neighbour(world, body, reach, set()) if besides and not other else other

    @property
    def untested(self) -> list[tuple[pc.Body, pc.Body]]:
        """Where the selection touches bodies that the world never tests it against."""

        def work() -> list[tuple[pc.Body, pc.Body]]:
            found: dict[frozenset[int], tuple[pc.Body, pc.Body]] = {}
            for body in self.document.selected if len(self.document.selection) <= 8 else []:
                for other in self.world.query(body.placed, exclude=body)[:50]:
                    if why_untested(self.document, body, other):
                        found.setdefault(frozenset((body.id, other.id)), (body, other))
            return list(found.values())

        return self.cached("untested", (self.document.revision, *self.document.selection[:9]), work)

    @property
    def touching_ids(self) -> NDArray[np.int64]:
        """With repeats, and with the selection's pairs that are untested only for being static."""
        pairs = [pair for pair in self.untested if not why_passed(self.document, *pair)]
        untested = np.array([body.id for pair in pairs for body in pair], np.int64)
        return (
            np.concatenate([self.contacts.ids.ravel(), untested])
            if len(untested)
            else self.contacts.ids.ravel()
        )

    @property
    def disabled(self) -> pc.Bodies | None:
        """Bodies that no query finds, but that the user must still be able to see and pick."""

        def work() -> pc.Bodies:
            bodies = self.world.select()
            return bodies[~bodies.enabled]

        return self.cached("disabled", self.document.revision, work) if self.scene.shows_disabled else None

    def body_at(self, point: Vec, reach: float, *, besides: pc.Body | None = None) -> pc.Body | None:
        """The smallest body under a point, so that one inside another can be had; else one in reach."""
        probe, spot = pc.Circle(*point, reach), pc.Point(*point)
        near = self.world.query(probe) + [
            body for body in self.disabled or () if pc.overlaps(probe, body.placed)
        ]
        under = [body for body in near if isinstance(body.shape, THIN) or pc.overlaps(spot, body.placed)]
        # A sprite is had by its pixels too, as its hitbox may be small, or missing from this frame.
        pictures = self.document.pictures
        sprites = self.document.bodies(id for id, picture in pictures.items() if picture.url)
        under += [body for body in sprites if pictures[body.id].covers(body.to_local(point))]
        under, near = ([body for body in bodies if body != besides] for bodies in (under, near))
        return min(under or near, key=lambda body: (rect_of(body.bounds).area, -body.id), default=None)

    def bodies_in(self, box: Box) -> list[pc.Body]:
        """With the disabled ones, and sprites that have no hitbox in this frame."""
        area, pictures = rect_of(box), self.document.pictures
        found = self.world.query(area) + [b for b in self.disabled or () if pc.overlaps(area, b.placed)]
        for body in self.document.bodies(id for id, picture in pictures.items() if picture.url):
            outline = rect_of(pictures[body.id].box).transformed(body.position, angle=body.angle)
            found += [body] * (is_empty(body.shape) and pc.overlaps(area, outline))
        return found

    def select_next(self, direction: int, *, extend: bool) -> None:
        ids, selection = self.world.select().ids.tolist(), self.document.selection
        if ids:
            at = (
                ids.index(selection[-1]) + direction
                if selection and selection[-1] in ids
                else min(direction, 0)
            )
            chosen = ids[at % len(ids)]
            self.document.selection = [*(id for id in selection if extend and id != chosen), chosen]

    def snapped(self, point: Vec) -> Vec:
        """On the snap grid, or else with no more decimals than a pointer can mean."""
        return self.snapped_length(point[0]), self.snapped_length(point[1])

    def snapped_length(self, length: float) -> float:
        return round(length / self.snap_step) * self.snap_step if self.snap else self.tidy(length)

    def tidy(self, length: float) -> float:
        return round(length, 1 - math.floor(math.log10(self.pixel) + 0.5)) + 0.0

    @property
    def handy_scale(self) -> float:
        """What a palette shape is scaled by to be a handy size on screen: 1 at any ordinary zoom."""
        return 1.0 if 0.5 < self.pixel < 4 else float(2.0 ** math.floor(math.log2(self.pixel) + 0.5))

    def whole_view(self, bodies: list[pc.Body] | None = None) -> Box:
        """A view of these bodies, or of all, with room to drag around them."""
        if bodies is None and self.scene.bounds and not self.scene.open_ended:
            return self.scene.bounds
        everything = self.document.world.select()
        boxes = everything.bounds.tolist() if bodies is None else [body.bounds for body in bodies]
        shown = None if bodies is None else {body.id for body in bodies}
        for id, picture in self.document.pictures.items():  # a hitbox may be far smaller than its sprite
            if picture.url and (shown is None or id in shown) and (body := self.document.body(id)):
                boxes.append(rect_of(picture.box).transformed(body.position, angle=body.angle).bounds)
        if not boxes:
            return (0, 0, 960, 600)
        box = around(boxes)
        size = max(box[2] - box[0], box[3] - box[1])
        x, y = middle(box)
        return around([grown(box, size * 0.06), grown((x, y, x, y), min(max(size * 1.5, 20), 300))])
