"""A damaged file either loads, and can then be saved and restored, or raises FormatError."""

import json
import random
import re
import struct
import zlib

import pytest

import pycollide as pc
from tests.formats.files import FIXTURES, TEXT_FIXTURES, copy_fixtures, load_with_warnings, scene

ROUNDS = 120
TOKEN = re.compile(rb'-?[0-9.]+|"[^"\n]*"|[A-Za-z]+')
ODD_TOKENS = [b"0", b"-1", b"0.5", b"1e9", b"1e59", b"1e308", b"1e-320", b"4294967295", b"NaN", b"", b'""']
ODD_VALUES = [None, True, 0, -1, 0.5, 1e59, 1e308, 10**400, float("nan"), "", "x", "\0", [], {}, [[]], [{}]]


def change_bytes(data, chance):
    start = chance.randrange(len(data))
    end = start + chance.choice([1, 1, 4, 40, len(data)])
    return data[:start] + chance.choice([b"", chance.randbytes(1), data[start:end] * 2]) + data[end:]


def change_token(data, chance):
    tokens = list(TOKEN.finditer(data))
    token = chance.choice(tokens)
    # Reaches the numbers inside a quoted path or list too.
    inner = chance.choice([*TOKEN.finditer(data, token.start() + 1, token.end() - 1), token])
    new = chance.choice(ODD_TOKENS) if chance.random() < 0.7 else chance.choice(tokens)[0]
    return data[: inner.start()] + new + data[inner.end() :]


def change_value(data, chance):
    def slots(node):
        keys = node if isinstance(node, dict) else range(len(node))[:4] if isinstance(node, list) else ()
        for key in keys:
            yield node, key
            yield from slots(node[key])

    root = json.loads(data)
    node, key = chance.choice(list(slots(root)))
    if chance.random() < 0.2:
        del node[key]
    else:
        node[key] = chance.choice(ODD_VALUES)
    return json.dumps(root).encode()


def change_chunk(data, chance):
    """Damage a PNG behind valid checksums, where the decoder has to notice for itself."""
    chunks, at = [], 8
    while at < len(data):
        (size,) = struct.unpack_from(">I", data, at)
        chunks.append(bytearray(data[at + 4 : at + 8 + size]))
        at += size + 12
    kind = chance.choice([b"tRNS", b"PLTE", b"IHDR", b"sBIT", b"bKGD", b"IDAT", b"tEXt"])
    chunks.insert(chance.randrange(1, len(chunks)), bytearray(kind + chance.randbytes(chance.randrange(7))))
    target = chance.choice(chunks)
    target[chance.randrange(len(target))] = chance.choice([0, 1, 2, 3, 4, 8, 16, 65])
    return data[:8] + b"".join(struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)


def try_damaged(path, rounds, load, blamed):
    """Damage a file in many ways. An error's message must start with one of `blamed`."""
    original, loaded = path.read_bytes(), 0
    changes = [change_bytes, *[change_chunk if path.suffix == ".png" else change_token] * 2]
    changes += [change_value] * 3 * original.startswith(b"{")
    for seed in range(rounds):
        chance = random.Random(f"{path.name} {seed}")
        path.write_bytes(chance.choice(changes)(original, chance))
        try:
            world = load()
        except pc.FormatError as error:
            assert str(error).startswith(blamed), seed
        else:
            assert scene(pc.World.from_json(world.to_json())) == scene(world), seed
            loaded += 1
    assert 0 < loaded < rounds


@pytest.mark.parametrize(
    "name", [*TEXT_FIXTURES, "tiles/ground.tsx", "tiles/coin.tx", "ring.png", "scene.json"]
)
def test_a_damaged_file_loads_or_raises_format_error(tmp_path, name):
    world = pc.load(FIXTURES / "level.tmx")
    world.add(pc.load(FIXTURES / "ring.png")[0].shape, velocity=(1, 2), collides_with=["exit"])
    pc.save(world, copy_fixtures(tmp_path) / "scene.json")
    opened = tmp_path / ("level.tmx" if name.startswith("tiles/") else name)
    try_damaged(tmp_path / name, ROUNDS, lambda: load_with_warnings(opened)[0], (opened.name, "tiles/"))
