"""Packs small frames into sprite sheets, as Aseprite and TexturePacker do."""

import io

import numpy as np
import png

from tests.formats.files import write


def encoded(rgba):
    file = io.BytesIO()
    height, width, _ = rgba.shape
    png.Writer(width, height, greyscale=False, alpha=True).write(file, rgba.reshape(height, -1).tolist())
    return file.getvalue()


def drawn_frames(count=6):
    """RGBA frames of 12 x 10, each with noise in another part of it."""
    chance, frames = np.random.default_rng(5), np.zeros((count, 10, 12, 4), np.uint8)
    for index, frame in enumerate(frames):
        part = frame[index % 3 : 7 + index % 2, index % 4 : 12 - index % 3]
        part[:] = chance.integers(0, 256, part.shape)
        part[:, :, 3] = 255
        part[chance.random(part.shape[:2]) < 0.4] = 0
    return frames


def packed(frames, *, trim=False, turn=False, padding=0):
    """The picture, and the frames in the array form. With `turn`, every other frame is turned."""
    picture, entries, left = np.zeros((20, 20 * len(frames), 4), np.uint8), [], 1
    for index, frame in enumerate(frames):
        rows, columns = np.nonzero(frame[:, :, 3] if trim else np.ones(frame.shape[:2]))
        x, y = int(columns.min()), int(rows.min())
        kept = frame[y : rows.max() + 1, x : columns.max() + 1]
        padded = np.pad(kept, ((padding, padding), (padding, padding), (0, 0)))
        is_turned = turn and index % 2 == 1
        stored = np.rot90(padded, -1) if is_turned else padded
        picture[2 : 2 + stored.shape[0], left : left + stored.shape[1]] = stored
        entries.append(
            {
                "filename": f"walk {index}.png",
                "frame": {"x": left, "y": 2, "w": padded.shape[1], "h": padded.shape[0]},
                "rotated": is_turned,
                "trimmed": trim,
                "spriteSourceSize": {"x": x, "y": y, "w": kept.shape[1], "h": kept.shape[0]},
                "sourceSize": {"w": frame.shape[1], "h": frame.shape[0]},
                "duration": 100 * (index + 1),
            }
        )
        left += stored.shape[1]
    return picture, entries


def write_sheet(folder, picture, frames, *, root=None, **meta):
    write(folder, "hero.png", encoded(picture))
    return write(
        folder, "hero.json", {"frames": frames, "meta": {"image": "hero.png", **meta}, **(root or {})}
    )


def hashed(entries):
    return {entry["filename"]: {key: entry[key] for key in entry if key != "filename"} for entry in entries}


def slice_key(frame, x, y, width, height):
    return {"frame": frame, "bounds": {"x": x, "y": y, "w": width, "h": height}}
