"""What a row is measured with: its settings, the clock, and taking turns between engines."""

import cProfile
import io
import itertools
import pstats
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

Frame = TypeVar("Frame")
Samples: TypeAlias = dict[str, list[float]]  # by engine or variant

OURS = "pycollide"

# Engines take turns of this many frames, so that a slow spell of the machine falls on all of them.
TURN = 10


@dataclass
class Run:
    scale: float = 1.0
    quick: bool = False
    profile: bool = False  # profile pycollide alone, in place of comparing it
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._profiler = cProfile.Profile() if self.profile else None

    def bodies(self, count: int) -> int:
        return max(round(count * self.scale), min(count, 100))

    def frames(self, count: int) -> int:
        return max(count // 5, TURN) if self.quick else count

    def timed(self, work: Callable[..., object], *arguments: Any) -> float:
        """The milliseconds that a call takes."""
        start = time.perf_counter()
        if self._profiler:
            self._profiler.runcall(work, *arguments)
        else:
            work(*arguments)
        return (time.perf_counter() - start) * 1000

    def start_measuring(self) -> None:
        """Leave the warm-up out of the profile."""
        if self._profiler:
            self._profiler.clear()

    def race(
        self,
        engines: Mapping[str, tuple[Callable[[Frame], float], Iterator[Frame]]],
        frames: int,
        warm_up: int = 0,
        races: int = 1,
    ) -> Samples:
        """Play each engine's frames, after at least a quarter as many to warm up. It reports its own time.

        Of several races, each engine keeps the one in which its mean was lowest.
        """
        frames, warm_up = self.frames(frames), warm_up // 5 if self.quick else warm_up
        for play, inputs in engines.values():
            for frame in itertools.islice(inputs, max(warm_up, frames // 4)):
                play(frame)
        results = [self.in_turns(engines, frames) for _ in range(races)]
        return {name: min((samples[name] for samples in results), key=mean) for name in engines}

    def in_turns(
        self, engines: Mapping[str, tuple[Callable[[Frame], float], Iterator[Frame]]], frames: int
    ) -> Samples:
        self.start_measuring()
        samples: Samples = {name: [] for name in engines}
        for _ in range(frames // TURN):
            for name, (play, inputs) in engines.items():
                samples[name] += map(play, list(itertools.islice(inputs, TURN)))
        return samples

    def result(self, samples: Samples) -> dict[str, Any]:
        """A row's outcome, fit for JSON."""
        profile = io.StringIO()
        if self._profiler:
            stats = pstats.Stats(self._profiler, stream=profile).strip_dirs()
            print(f"Totals for {sum(map(len, samples.values()))} frames", file=profile)
            stats.sort_stats("tottime").print_stats(35).sort_stats("cumulative").print_stats(35)
        return {"samples": samples, "notes": self.notes, "profile": profile.getvalue()}


def mean(values: Iterable[float]) -> float:
    values = list(values)
    return sum(values) / len(values)
