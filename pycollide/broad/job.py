"""The search for a world's next pair list as bytes, so that a worker can run it. It needs no NumPy.

A job is a header, the boxes as float64, then as int32 each box's layer and which layers meet. A reply is
int32: the number of pairs (-1 for too many), then i and j of each. All of it is little-endian.
"""

import struct

from pycollide import _kernel

_HEADER = struct.Struct("<III")  # the bytes of boxes, the bytes of layers, the method
_COUNT = struct.Struct("<i")
_PAIR_BYTES = 8
_TOO_MANY = -1


def encode_job(boxes: bytes, layers: bytes, meets: bytes, method: int) -> bytes:
    return b"".join([_HEADER.pack(len(boxes), len(layers), method), boxes, layers, meets])


def answer_job(job: bytes) -> bytes:
    box_bytes, layer_bytes, method = _HEADER.unpack_from(job)
    boxes_end, view = _HEADER.size + box_bytes, memoryview(job)
    layers_end = boxes_end + layer_bytes
    pairs = _kernel.layered_box_pairs(
        view[_HEADER.size : boxes_end], view[boxes_end:layers_end], view[layers_end:], method
    )
    return _COUNT.pack(_TOO_MANY) if pairs is None else _COUNT.pack(len(pairs) // _PAIR_BYTES) + pairs


def decode_answer(reply: bytes) -> memoryview | None:
    """The packed pairs, or None if there were too many. A reply of the wrong length raises ValueError."""
    if reply == _COUNT.pack(_TOO_MANY):
        return None
    if len(reply) < _COUNT.size or len(reply) != _COUNT.size + _PAIR_BYTES * _COUNT.unpack_from(reply)[0]:
        raise ValueError(f"a reply of {len(reply)} bytes is not a whole list of pairs")
    return memoryview(reply)[_COUNT.size :]
