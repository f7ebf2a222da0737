"""A body's settings: how each is checked, and how the kernel is told."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from pycollide._kernel import CollisionFilter, Traits
from pycollide._numbers import LARGEST, direction, flag, non_negative, number, point
from pycollide._vectors import Vec, new_vec
from pycollide.shapes import Mask, Shape, TileMap
from pycollide.shapes.base import checked_shape
from pycollide.world.sources import NO_SOURCE, ReadOnlyDict, checked_source

GroupNames: TypeAlias = str | Iterable[str] | None

KINDS = ("dynamic", "kinematic", "static")


class Settings(NamedTuple):
    """What a body is, apart from where it is and how it moves. Bodies that are alike may share one."""

    shape: Shape
    kind: str = "dynamic"
    group: str = "default"
    collides_with: frozenset[str] | None = None
    sensor: bool = False
    one_way: Vec | None = None
    mass: float = 1.0
    density: float | None = None  # if given, `mass` follows from it
    restitution: float = 0.0
    friction: float = 0.0
    gravity_scale: float = 1.0
    rotates: bool = False
    inertia: float | None = None
    center_of_mass: Vec | None = None
    rolling_resistance: float = 0.0
    damping: float = 0.0
    spin_damping: float = 0.0
    surface_speed: float = 0.0
    smoothing: float = 0.0
    name: str | None = None
    data: Any = None
    source: ReadOnlyDict = NO_SOURCE


# Every option of `World.add`, in the order of a scene file.
DEFAULTS: dict[str, Any] = {
    "position": (0.0, 0.0),
    "angle": 0.0,
    "velocity": (0.0, 0.0),
    "spin": 0.0,
    **dict(list(Settings._field_defaults.items())[:4]),
    "enabled": True,
    **Settings._field_defaults,
}


def group_names(value: Any, name: str) -> frozenset[str]:
    """One name or several, as a set."""
    if isinstance(value, str):
        return frozenset([str(value)])
    if isinstance(value, Iterable) and not isinstance(value, dict):
        names = list(value)
        if all(isinstance(item, str) for item in names):
            return frozenset(map(str, names))
    raise TypeError(f"{name} must be a group name or a list of group names, not {value!r:.60}")


def one_of(value: Any, name: str, choices: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r:.60}")
    return str(value)


def _above_zero(advice: str) -> Callable[[Any, str], float]:
    def checked(value: Any, name: str) -> float:
        result = number(value, name)
        if result < 1e-60:
            raise ValueError(f"{name} must be above zero, not {result}; {advice}")
        return result

    return checked


def _text(value: Any, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {value!r:.60}")
    return str(value)


def _optional(checked: Callable[[Any, str], Any]) -> Callable[[Any, str], Any]:
    return lambda value, name: None if value is None else checked(value, name)


CHECKS: dict[str, Callable[[Any, str], Any]] = {
    "shape": checked_shape,
    "position": point,
    "angle": number,
    "velocity": point,
    "spin": number,
    "kind": lambda value, name: one_of(_text(value, name), name, KINDS),
    "group": _text,
    "collides_with": _optional(group_names),
    "sensor": flag,
    "enabled": flag,
    "one_way": _optional(lambda value, name: new_vec(direction(value, name))),
    "mass": _above_zero('for a body that stays put, use kind="static"'),
    "density": _optional(_above_zero('for a body that stays put, use kind="static"')),
    "restitution": non_negative,
    "friction": non_negative,
    "gravity_scale": number,
    "rotates": flag,
    "inertia": _optional(_above_zero("for a body that contacts do not turn, use rotates=False")),
    "center_of_mass": _optional(lambda value, name: new_vec(point(value, name))),
    "rolling_resistance": non_negative,
    "damping": non_negative,
    "spin_damping": non_negative,
    "surface_speed": number,
    "smoothing": non_negative,
    "name": _optional(_text),
    "data": lambda value, name: value,
    "source": checked_source,
}


def check(setting: str, value: Any) -> Any:
    if setting not in CHECKS:
        raise TypeError(f"a body has no setting {setting!r}; it has {', '.join(CHECKS)}")
    return CHECKS[setting](value, setting)


def checked_settings(given: Mapping[str, Any]) -> Settings:
    """From the arguments of `add`, where a mass of None is one that was not given."""
    mass = given["mass"]
    check_one_of_mass_and_density(mass, given["density"])
    given = {**given, "mass": 1.0 if mass is None else mass}
    return with_density(Settings._make([CHECKS[name](given[name], name) for name in Settings._fields]))


def check_one_of_mass_and_density(mass: Any, density: Any) -> None:
    if mass is not None and density is not None:
        raise ValueError("give mass or density, not both: the mass is the density times the shape's area")


def with_density(settings: Settings) -> Settings:
    """With the mass that its density gives, if it has one. A grid may be carved away to nothing."""
    if settings.density is None:
        return settings
    area = settings.shape.area
    if not (area or isinstance(settings.shape, Mask | TileMap)):
        raise ValueError(
            f"density needs an area, and this {type(settings.shape).__name__} has none: give mass"
        )
    if settings.density * area > LARGEST:
        raise ValueError(f"density times the shape's area must be at most {LARGEST:g}")
    return settings._replace(mass=max(settings.density * area, 1 / LARGEST))


_filter_serials = count()


@lru_cache(maxsize=4096)
def _filter_of(group: str, collides_with: frozenset[str] | None) -> CollisionFilter:
    """Shared, so that the kernel sees which bodies form a crowd."""
    return CollisionFilter(group, collides_with, next(_filter_serials))


def traits_of(settings: Settings) -> Traits:
    collision_filter = _filter_of(settings.group, settings.collides_with)
    traits = Traits(
        settings.shape._canonical._figure, collision_filter, settings, *(settings.one_way or (0.0, 0.0))
    )
    traits.kind, traits.sensor = KINDS.index(settings.kind), settings.sensor
    traits.mass, traits.gravity_scale = settings.mass, settings.gravity_scale
    traits.rotates, traits.inertia = settings.rotates, settings.inertia or 0.0
    traits.restitution, traits.friction = settings.restitution, settings.friction
    traits.damping, traits.spin_damping = settings.damping, settings.spin_damping
    traits.surface_speed, traits.smoothing = settings.surface_speed, settings.smoothing
    traits.rolling_resistance = settings.rolling_resistance
    if settings.center_of_mass is not None:
        traits.set_centre(*settings.center_of_mass)
    traits.is_mask = isinstance(settings.shape, Mask)
    return traits
