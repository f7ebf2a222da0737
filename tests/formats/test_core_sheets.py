"""Sprite sheets give back the frames that were packed into them."""

import numpy as np
import pytest

import pycollide as pc
from tests.formats.files import load_cleanly, svg, write
from tests.formats.sheets import drawn_frames, encoded, hashed, packed, slice_key, write_sheet

pytestmark = pytest.mark.filterwarnings("error")

FRAMES = drawn_frames()
SOLID = FRAMES[:, :, :, 3] > 0


def pixels(sheet):
    return np.array([frame.mask.pixels for frame in sheet])


def tagged(folder, **tag):
    """Frames 1 to 3 last 0.2, 0.3 and 0.4 s."""
    tags = [{"name": "run", "from": 1, "to": 3, **tag}]
    return pc.load_sheet(write_sheet(folder, *packed(FRAMES), frameTags=tags))


@pytest.mark.parametrize("form", [list, hashed])
@pytest.mark.parametrize("turn", [False, True])
@pytest.mark.parametrize("trim", [False, True])
@pytest.mark.parametrize("padding", [0, 2])
def test_masks_lie_in_the_untrimmed_unrotated_frame(tmp_path, form, turn, trim, padding):
    picture, entries = packed(FRAMES, trim=trim, turn=turn, padding=padding)
    sheet = pc.load_sheet(write_sheet(tmp_path, picture, form(entries)))
    assert np.array_equal(pixels(sheet), SOLID)
    assert type(sheet[0].origin) is pc.Vec
    frame = sheet["walk 2.png"]
    assert frame is sheet[2] is sheet[-4] is sheet[np.int64(2)] is sheet[2:4][0]
    assert (len(sheet), frame.index, frame.size, frame.duration, frame.origin) == (
        6,
        2,
        (12, 10),
        0.3,
        (0, 0),
    )
    assert ("walk 2.png" in sheet, frame in sheet, "walk" in sheet, frame.image) == (True, True, False, None)


def test_other_packers_ways_of_stating_sizes(tmp_path):
    picture, entries = packed(FRAMES, trim=True, turn=True)
    box = entries[1]["frame"]
    box["w"], box["h"] = box["h"], box["w"]
    entries[2]["spriteSourceSize"] |= entries[2]["sourceSize"]
    assert np.array_equal(pixels(pc.load_sheet(write_sheet(tmp_path, picture, entries))), SOLID)
    picture, entries = packed(FRAMES)
    bare = pc.load_sheet(write_sheet(tmp_path, picture, [{"frame": entry["frame"]} for entry in entries]))
    assert np.array_equal(pixels(bare), SOLID)
    assert (bare[1].name, bare[1].duration) == ("1", 0.1)


def test_a_sheet_of_several_pictures(tmp_path):
    pages = []
    for name, frames in (("a.png", FRAMES[:2]), ("more/b.png", FRAMES[2:])):
        picture, entries = packed(frames, trim=True, turn=True)
        write(tmp_path, name, encoded(picture))
        pages.append({"image": name, "frames": entries})
    path = write(tmp_path, "all.json", {"textures": pages})
    assert np.array_equal(pixels(pc.load_sheet(path)), SOLID)
    (tmp_path / "a.png").unlink()
    assert pc.inspect_file(path) == pc.FileInfo("sheet", files=("more/b.png",), missing=("a.png",))


@pytest.mark.parametrize("image", [None, "HERO.PNG", "C:\\art\\hero.png", "/art/hero.png", "../out/hero.png"])
def test_the_picture_is_found_beside_the_json(tmp_path, image):
    path = write_sheet(tmp_path, *packed(FRAMES), image=image)
    assert np.array_equal(pixels(pc.load_sheet(path)), SOLID)


def test_a_picture_of_the_sheets_own_name_stands_in_for_one_that_is_gone(tmp_path):
    path = write_sheet(tmp_path, *packed(FRAMES), image="spritesheet.png")
    with pytest.warns(pc.FormatWarning, match="spritesheet.png is not there, so hero.png was used"):
        assert np.array_equal(pixels(pc.load_sheet(path)), SOLID)
    assert pc.inspect_file(path).files == ("hero.png",)
    (tmp_path / "hero.png").unlink()
    with pytest.raises(pc.FormatError, match=r"^hero.json, meta: the picture spritesheet.png is missing"):
        pc.load_sheet(path)


def test_a_frame_that_was_cropped_in_place_keeps_all_its_pixels(tmp_path):
    picture, entries = packed(FRAMES)
    entries[1]["spriteSourceSize"] |= {"x": 3, "y": 5}
    assert np.array_equal(pixels(pc.load_sheet(write_sheet(tmp_path, picture, entries))), SOLID)


def test_a_frames_shapes_are_its_own_and_its_slices_and_follow_the_origin(tmp_path):
    picture, entries = packed(FRAMES, trim=True)
    entries[1] |= {"pivot": {"x": 0.5, "y": 1}, "shapes": {"hurt": pc.Circle(0, -5, 4).to_dict()}}
    path = write_sheet(
        tmp_path, picture, entries, slices=[{"name": "hit", "keys": [slice_key(1, 2, 3, 4, 5)]}]
    )
    assert pc.load_sheet(path)[1].shapes == {"hurt": pc.Circle(0, -5, 4), "hit": pc.Rect(-4, -7, 4, 5)}
    sheet = pc.load_sheet(path, origin=(0, 0))
    assert [frame.shapes for frame in sheet[:2]] == [
        {},
        {"hurt": pc.Circle(6, 5, 4), "hit": pc.Rect(2, 3, 4, 5)},
    ]
    traced = sheet.with_shapes({"all": frame.mask} for frame in sheet)
    assert traced.animation("walk").at(0.15).shapes == {"all": sheet[1].mask}


@pytest.mark.parametrize(("margin", "spacing"), [(0, 0), (0, 1), (3, 2)])
def test_a_grid_is_cut_row_by_row(tmp_path, margin, spacing):
    picture = np.full((2 * margin + 20 + spacing, 2 * margin + 36 + 2 * spacing, 4), 255, np.uint8)
    for index, frame in enumerate(FRAMES):
        y, x = margin + index // 3 * (10 + spacing), margin + index % 3 * (12 + spacing)
        picture[y : y + 10, x : x + 12] = frame
    path = write(tmp_path, "grid.png", encoded(picture))
    sheet = pc.load_sheet(path, frame=(12, 10), origin=(6, 10), margin=margin, spacing=spacing)
    assert [frame.mask for frame in sheet] == [pc.Mask(solid, origin=(6, 10)) for solid in SOLID]
    assert sheet.animation().at(0.75) is sheet[1]


def test_the_threshold_says_what_is_solid(tmp_path):
    path = write(tmp_path, "a.png", encoded(np.repeat([[[0], [60], [127], [128]]], 4, axis=2)))
    assert [frame.mask.area for frame in pc.load_sheet(path, (2, 1))] == [0, 1]
    assert [frame.mask.area for frame in pc.load_sheet(path, (2, 1), threshold=60)] == [1, 2]


@pytest.mark.parametrize("key", ["pivot", "anchor"])
def test_the_origin_is_the_files_pivot_unless_one_is_given(tmp_path, key):
    picture, entries = packed(FRAMES, trim=True, turn=True)
    entries[1][key] = {"x": 0.25, "y": 1}
    path = write_sheet(tmp_path, picture, entries)
    assert pc.load_sheet(path)[1].mask == pc.Mask(SOLID[1], origin=(3, 10))
    assert pc.load_sheet(path, origin=(0, 0))[1].mask == pc.Mask(SOLID[1])


def test_a_slice_lasts_until_its_next_key_and_shares_the_origin(tmp_path):
    keys = [slice_key(1, 2, 3, 4, 5), slice_key(3, -1, 0, 2, 2), slice_key(5, 0, 0, 0, 0)]
    path = write_sheet(
        tmp_path, *packed(FRAMES, trim=True, turn=True), slices=[{"name": "hit", "keys": keys}]
    )
    early, late = {"hit": pc.Rect(-4, -7, 4, 5)}, {"hit": pc.Rect(-7, -10, 2, 2)}
    assert [frame.slices for frame in pc.load_sheet(path, origin=(6, 10))] == [
        {},
        early,
        early,
        late,
        late,
        {},
    ]


@pytest.mark.parametrize(
    ("direction", "repeat", "played"),
    [
        ("forward", None, "123123123"),
        ("reverse", "0", "321321321"),
        ("pingpong", None, "123212321"),
        ("pingpong_reverse", None, "321232123"),
        ("forward", "1", "123"),
        ("reverse", 2, "321321"),
        ("pingpong", "1", "123"),
        ("pingpong", "2", "12321"),
        ("pingpong_reverse", "3", "3212321"),
    ],
)
def test_a_tag_gives_direction_and_repeats(tmp_path, direction, repeat, played):
    run = tagged(tmp_path, direction=direction, repeat=repeat).animation("run")
    # One entry for each tenth of a second, so every other time below is a frame's exact start.
    shown = [int(index) for index in played for _ in range(int(index) + 1)]
    assert run.loops == (repeat in (None, "0"))
    if not run.loops:
        assert run.duration == pytest.approx(len(shown) / 10)
        shown += shown[-1:] * 20
    times = np.arange(2 * len(shown)) / 20
    expected = np.repeat(shown, 2).tolist()
    assert [run.at(time).index for time in times] == expected
    assert [run.frames[place].index for place in run.indices(times)] == expected
    assert run.at(-1).index == shown[0]
    assert (run.direction, run.repeat) == (direction, int(repeat or 0))


def test_a_ping_pong_of_one_frame(tmp_path):
    run = tagged(tmp_path, to=1, direction="pingpong", repeat="3").animation("run")
    assert (run.at(0.5).index, run.duration) == (1, pytest.approx(0.6))


def test_an_animation_can_be_listed_retimed_and_stopped(tmp_path):
    sheet = tagged(tmp_path)
    own = sheet.animation([4, "walk 0.png"], frame_duration=1 / 60)
    assert [own.at(step / 60).index for step in range(600)] == [4, 0] * 300
    once = sheet.animation("run", loops=False)
    assert (once.at(100).index, once.duration) == (3, pytest.approx(0.9))
    assert tagged(tmp_path, repeat="1").animation("run", loops=True).at(0.9).index == 1


def test_without_tags_animations_are_listed_or_numbered(tmp_path):
    picture, entries = packed(FRAMES)
    names = ["run_10.png", "run_9.png", "hero/jump/0001", "logo.png", "run_11.png", "die (1).png"]
    for entry, name in zip(entries, names, strict=True):
        entry["filename"] = name

    def animations(**root):
        sheet = pc.load_sheet(write_sheet(tmp_path, picture, entries, root=root))
        return {name: [frame.index for frame in each.frames] for name, each in sheet.animations.items()}

    assert animations() == {"run": [1, 0, 4], "hero/jump": [2], "die": [5]}
    assert animations(animations={"spin": ["logo.png", "run_9.png"]}) == {"spin": [3, 1]}


def test_load_gives_a_body_for_each_frame_and_none_touch(tmp_path):
    picture, entries = packed(FRAMES, trim=True)
    entries[1]["pivot"] = {"x": 1, "y": 1}
    world = load_cleanly(write_sheet(tmp_path, picture, entries))
    assert [body.name for body in world] == [entry["filename"] for entry in entries]
    assert np.array_equal([body.shape.pixels for body in world], SOLID)
    assert [world.query(body.placed) for body in world] == [[body] for body in world]


def test_a_body_collides_by_the_frame_that_it_was_given(tmp_path):
    sheet = pc.load_sheet(write_sheet(tmp_path, *packed(FRAMES, trim=True, turn=True)))
    world = pc.World()
    hero = world.add(sheet[0].mask, kind="kinematic")
    pins = world.add_many(pc.Point(0.5, 0.5), np.argwhere(np.ones((10, 12)))[:, ::-1], kind="static")
    for frame in [*sheet, *sheet]:
        hero.shape = frame.mask
        assert hero.shape is frame.mask  # made once, so a write copies no pixels
        touched = np.isin(pins.ids, world.detect().ids).reshape(10, 12)
        assert np.array_equal(touched, SOLID[frame.index])


def tag(**fields):
    return {"frameTags": [{"name": "a", "from": 0, "to": 1, **fields}]}


@pytest.mark.parametrize(
    ("entry", "meta", "message"),
    [
        ({"frame": None}, {}, r"frames\[1\]: 'frame' is missing"),
        ({"frame": {"x": 1, "y": 2, "w": 3}}, {}, r"frames\[1\].frame: 'h' is missing"),
        ({"frame": {"x": -1, "y": 2, "w": 3, "h": 3}}, {}, r"frames\[1\].frame: 'x' must be a whole number"),
        (
            {"frame": {"x": 0, "y": 9, "w": 12, "h": 10}, "rotated": True},
            {},
            r"frames\[1\]: .*\(10, 21\), out",
        ),
        ({"rotated": "left"}, {}, r"frames\[1\]: 'rotated' must be true or false"),
        ({"duration": 0}, {}, r"frames\[1\]: 'duration' must be milliseconds above 0"),
        ({"sourceSize": {"w": 60_000, "h": 60_000}}, {}, r"frames\[1\]: .*the limit is 67,108,864 pixels"),
        ({"pivot": {"x": 1e59}}, {}, r"frames\[1\].pivot: a pivot is a share"),
        ({}, tag(to=6), r"meta.frameTags\[0\]: the tag runs from frame 0 to 6, but the frames are 0 to 5"),
        ({}, tag(direction="up"), r"meta.frameTags\[0\]: 'direction' must be one of .* not 'up'"),
        ({}, tag(repeat="often"), r"meta.frameTags\[0\]: 'repeat' must be a finite number"),
        ({}, {"slices": [{"name": "a", "keys": [{"frame": 0}]}]}, r"meta.slices\[0\].keys\[0\].bounds: 'x'"),
        ({"shapes": {"hit": {"type": "blob"}}}, {}, r"frames\[1\].shapes.'hit': a shape's 'type' must be"),
        ({"shapes": {"hit": {"type": "point", "x": [], "y": 0}}}, {}, r"frames\[1\].shapes.'hit': x must"),
        ({"shapes": {"hit": 3}}, {}, r"frames\[1\].shapes.'hit': expected an object"),
        ({}, {"image": "https://example.org/a.png"}, r"meta: .* is not fetched"),
        ({}, {"root": {"animations": {"a": ["b"]}}}, r"animations: 'a' lists 'b', which is not a frame"),
    ],
)
def test_a_broken_sheet_names_its_place_and_cause(tmp_path, entry, meta, message):
    picture, entries = packed(FRAMES)
    entries[1] |= entry
    with pytest.raises(pc.FormatError, match=f"^hero.json, {message}"):
        pc.load_sheet(write_sheet(tmp_path, picture, entries, **meta))


@pytest.mark.parametrize(
    ("entry", "meta", "message"),
    [
        ({"sourceSize": {"w": 5, "h": 5}}, {}, "outside the frame's 'sourceSize' are cut off"),
        ({"spriteSourceSize": {"x": -20, "y": -3}}, {}, "outside the frame's 'sourceSize' are cut off"),
        ({"vertices": [[0, 0]]}, {}, "polygon packing"),
        ({}, {"size": {"w": 240, "h": 40}}, "the picture is 120 x 20, not 240 x 40"),
        ({}, {"frameTags": tag()["frameTags"] * 2}, "a second animation named 'a'"),
        ({}, {"slices": [{"name": "a"}] * 2}, "a second slice named 'a'"),
        ({}, {"related_multi_packs": ["b.json"]}, "goes on in other files"),
    ],
)
def test_what_is_doubtful_is_a_warning(tmp_path, entry, meta, message):
    picture, entries = packed(FRAMES)
    entries[1] |= entry
    with pytest.warns(pc.FormatWarning, match=message) as caught:
        sheet = pc.load_sheet(write_sheet(tmp_path, picture, entries, **meta))
    assert caught[0].filename == __file__
    assert sheet[1].mask.pixels.shape == sheet[1].size[::-1]


def test_a_hash_whose_keys_were_reordered_is_reported(tmp_path):
    picture, entries = packed(FRAMES)
    with pytest.warns(pc.FormatWarning, match="tags may pick the wrong ones"):
        pc.load_sheet(write_sheet(tmp_path, picture, hashed(entries[::-1]), **tag()))


def test_a_grid_that_does_not_fit_is_reported(tmp_path):
    path = write(tmp_path, "a.png", encoded(FRAMES[0]))
    with pytest.warns(pc.FormatWarning, match="a.png: .* leaves 2 columns and 0 rows"):
        assert len(pc.load_sheet(path, (5, 5))) == 4
    with pytest.raises(pc.FormatError, match=r"a.png: the picture is 12 x 10 and a frame is 13 x 5"):
        pc.load_sheet(path, (13, 5))


def test_small_files_that_ask_for_a_great_deal_are_refused(tmp_path):
    picture, (entry,) = packed(FRAMES[:1])
    with pytest.raises(pc.FormatError, match="pixels in all frames"):
        pc.load_sheet(write_sheet(tmp_path, picture, [entry | {"sourceSize": {"w": 8000, "h": 8000}}] * 9))
    with pytest.raises(pc.FormatError, match="frames in all animations"):
        pc.load_sheet(
            write_sheet(tmp_path, picture, [entry] * 1001, frameTags=tag(to=1000)["frameTags"] * 1000)
        )
    with pytest.raises(pc.FormatError, match="100,000 frames"):
        pc.load_sheet(write(tmp_path, "a.png", encoded(np.zeros((400, 400, 4), np.uint8))), (1, 1))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("pc.load_sheet(png)", ValueError, r"hero.png is a picture: give .* frame=\(width, height\)"),
        ("pc.load_sheet(png, 16)", TypeError, "frame must be two numbers"),
        ("pc.load_sheet(png, (0, 4))", ValueError, "width must be a whole number of pixels from 1"),
        ("pc.load_sheet(png, (4, 4), spacing=0.5)", ValueError, "spacing must be a whole number"),
        ("pc.load_sheet(path, (4, 4))", ValueError, "hero.json lists its frames"),
        ("pc.load_sheet(drawing)", pc.FormatError, "a.svg: this is neither a picture nor"),
        ("sheet[6]", IndexError, "no frame 6 in a sheet of 6"),
        ("sheet['walk 9.png']", KeyError, "no frame 'walk 9.png'; it has 'walk 0.png'"),
        ("sheet[1.5]", TypeError, "by its index or its name"),
        ("sheet.animation('run')", KeyError, "no animation 'run'; it has 'walk'"),
        ("sheet.with_shapes([{}])", ValueError, "each of 6 frames, not 1"),
        ("sheet.with_shapes([{'a': 1}] * 6)", TypeError, "the hitbox 'a' must be a shape"),
        ("sheet.animation([])", ValueError, "at least one frame"),
        ("sheet.animation(frame_duration=0)", ValueError, "frame_duration must be above 0"),
        ("sheet.animation().at(float('nan'))", ValueError, "seconds must be finite"),
    ],
)
def test_misuse_is_named(tmp_path, call, error, message):
    path = write_sheet(tmp_path, *packed(FRAMES))
    files = {"path": path, "png": tmp_path / "hero.png", "drawing": write(tmp_path, "a.svg", svg(""))}
    with pytest.raises(error, match=message):
        eval(call, {"pc": pc, "sheet": pc.load_sheet(path), **files})
