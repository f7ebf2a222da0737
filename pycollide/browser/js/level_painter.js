// Draws the stamps of a level. Tiles are drawn at their own size into square chunks, which are kept, and only
// whole chunks are scaled to the screen. So tiles meet exactly at any zoom, and a frame draws few pictures.
const CHUNK = 512; // pixels a side. At level n it covers CHUNK * 2^n units
const EXACT_LEVELS = 2; // up to this level a chunk is drawn at full size and then shrunk
const FINEST_LEVEL = -4; // for art that is not drawn at its own size
const SPARE_CHUNKS = 48; // kept though out of view
const ROW = 5; // look, x, y, angle, scale
const CUTOUT = 16; // the numbers of a Cutout in looks.py

function blank(width, height) {
  return new OffscreenCanvas(width, height).getContext("2d");
}

function combined([a, b, c, d, e, f], [p, q, r, s, t, u]) {
  return [p * a + r * b, q * a + s * b, p * c + r * d, q * c + s * d, p * e + r * f + t, q * e + s * f + u];
}

// The bounds of what a matrix maps onto a canvas.
function seenThrough([a, b, c, d, e, f], { width, height }) {
  const corners = [[-e, -f], [width - e, -f], [-e, height - f], [width - e, height - f]], det = a * d - b * c;
  const xs = corners.map(([x, y]) => (d * x - c * y) / det), ys = corners.map(([x, y]) => (a * y - b * x) / det);
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

// The same for both of two edges that meet, though one was summed with another rounding.
const nearest = (value) => Math.floor(value + 0.5 + 1e-6);
const isTiny = (value, beside) => Math.abs(value) <= 1e-9 * Math.abs(beside);

// Sets the transform for a rectangle from (0, 0). If it is upright, its edges are put on whole pixels.
function place(context, [a, b, c, d, e, f], width, height, outward) {
  const straight = isTiny(b, a) && isTiny(c, d);
  if (straight || (isTiny(a, b) && isTiny(d, c))) {
    const snapped = (from, to) => {
      if (!outward) return [nearest(from), nearest(to)];
      return from < to ? [Math.floor(from), Math.ceil(to)] : [Math.ceil(from), Math.floor(to)];
    };
    const [left, right] = snapped(e, e + a * width + c * height), [top, bottom] = snapped(f, f + b * width + d * height);
    if (straight) context.setTransform((right - left) / width, 0, 0, (bottom - top) / height, left, top);
    else context.setTransform(0, (bottom - top) / width, (right - left) / height, 0, left, top);
  } else context.setTransform(a, b, c, d, e, f);
}

function keyedOut(image, color) {
  const context = blank(image.width, image.height), key = parseInt(color.slice(1), 16);
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, image.width, image.height), data = pixels.data;
  for (let at = 0; at < data.length; at += 4) {
    if (((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) === key) data[at + 3] = 0;
  }
  context.putImageData(pixels, 0, 0);
  return context.canvas;
}

function tinted(image, color) {
  const context = blank(image.width, image.height);
  context.drawImage(image, 0, 0);
  context.globalCompositeOperation = "multiply";
  context.fillStyle = color;
  context.fillRect(0, 0, image.width, image.height);
  context.globalCompositeOperation = "destination-in";
  context.drawImage(image, 0, 0);
  return context.canvas;
}

function remembered(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}

// Owns one level's pictures, looks and chunks.
function gallery() {
  const pictures = [], looks = [], chunks = new Map(); // chunks are in the order of their last use
  let screen, camera, now = 0;

  function imageOf(cutout, tint) {
    const { image, tints } = pictures[cutout.picture];
    return tint ? remembered(tints, tint, () => tinted(image, tint)) : image;
  }

  function drawRepeating(context, cutout, matrix, tint) {
    const { x, y, width, height, area } = cutout, seen = seenThrough(matrix, context.canvas);
    // Only the repeats in view, since a canvas keeps its transform in single precision.
    const left = Math.max(0, Math.floor(seen[0] / width) * width), across = Math.min(area[0], Math.ceil(seen[2])) - left;
    const top = Math.max(0, Math.floor(seen[1] / height) * height), down = Math.min(area[1], Math.ceil(seen[3])) - top;
    if (!(across > 0 && down > 0)) return;
    context.fillStyle = remembered((cutout.patterns ??= new Map()), tint, () => {
      const one = blank(Math.ceil(width), Math.ceil(height));
      one.drawImage(imageOf(cutout, tint), -x, -y);
      return one.createPattern(one.canvas, "repeat");
    });
    place(context, combined([1, 0, 0, 1, left, top], matrix), across, down, false);
    context.fillRect(0, 0, across, down);
  }

  function drawStamps(context, stamps, matrix, opacity, tint, outward) {
    for (let row = 0; row < stamps.length; row += ROW) {
      const { cutouts, period } = looks[stamps[row]], time = now % period;
      const cos = Math.cos(stamps[row + 3]) * stamps[row + 4], sin = Math.sin(stamps[row + 3]) * stamps[row + 4];
      const stamp = combined([cos, sin, -sin, cos, stamps[row + 1], stamps[row + 2]], matrix);
      for (const cutout of cutouts) {
        if (time < cutout.start || time >= cutout.end) continue;
        const { x, y, width, height, area } = cutout, whole = combined(cutout.matrix, stamp);
        context.globalAlpha = opacity * cutout.opacity;
        context.imageSmoothingEnabled = !outward && Math.hypot(whole[0], whole[1]) < 0.999;
        if (area[0] !== width || area[1] !== height) drawRepeating(context, cutout, whole, tint);
        else {
          place(context, whole, width, height, outward);
          context.drawImage(imageOf(cutout, tint), x, y, width, height, 0, 0, width, height);
        }
      }
    }
  }

  // When the next of these looks shows another frame.
  function nextChange(stamps) {
    const seen = new Set();
    for (let row = 0; row < stamps.length; row += ROW) seen.add(looks[stamps[row]]);
    let wait = Infinity;
    for (const { cutouts, period, isAnimated } of seen) {
      if (isAnimated) wait = Math.min(wait, cutouts.find(({ end }) => end > now % period).end - (now % period));
    }
    return now + wait;
  }

  function paintChunk(chunk, left, top, level, { opacity, tint, isSquare }) {
    const began = performance.now(), shrink = level > 0 && level <= EXACT_LEVELS ? 2 ** level : 1;
    const scale = shrink / 2 ** level;
    let context = (shrink === 1 && chunk.image?.getContext("2d")) || blank(CHUNK * shrink, CHUNK * shrink);
    context.resetTransform();
    context.clearRect(0, 0, CHUNK, CHUNK);
    // Shrunk one by one, diamonds and hexagons would leave cracks, so they are rounded outward.
    const outward = level > EXACT_LEVELS && !isSquare;
    drawStamps(context, chunk.stamps, [scale, 0, 0, scale, -left * scale, -top * scale], opacity, tint, outward);
    for (let side = (CHUNK * shrink) / 2; side >= CHUNK; side /= 2) {
      const half = blank(side, side);
      half.drawImage(context.canvas, 0, 0, side, side);
      context.canvas.width = 0; // frees its memory now
      context = half;
    }
    chunk.image = context.canvas;
    // From afar a chunk holds many tiles, and its animations may take only a share of the time.
    const rest = level > 0 ? 50 * (performance.now() - began) : 0;
    chunk.until = Math.max(nextChange(chunk.stamps), now + rest);
  }

  function imageOfChunk(layer, level, column, row) {
    const key = `${layer.name} ${level} ${column} ${row}`, side = CHUNK * 2 ** level;
    const chunk = chunks.get(key) ?? { stamps: [] };
    chunks.delete(key);
    chunks.set(key, chunk);
    chunk.usedAt = now;
    if (chunk.version !== layer.version) {
      const stamps = layer.supply(column * side, row * side, (column + 1) * side, (row + 1) * side, 2 ** (level + 1));
      if (stamps.length !== chunk.stamps.length || stamps.some((value, at) => value !== chunk.stamps[at])) chunk.until = -1;
      [chunk.stamps, chunk.version] = [stamps, layer.version];
    }
    if (!chunk.stamps.length) return null;
    if (now >= chunk.until) paintChunk(chunk, column * side, row * side, level, layer);
    return chunk.image;
  }

  // For a matrix that only scales and moves.
  function drawChunks(context, layer, level, matrix) {
    const side = CHUNK * 2 ** level, [a, , , d, e, f] = matrix;
    const [left, top, right, bottom] = seenThrough(matrix, context.canvas).map((value) => value / side);
    if (!(Math.max(-left, -top, right, bottom) < 2 ** 40 && (right - left) * (bottom - top) < 4096)) return;
    context.resetTransform();
    context.imageSmoothingEnabled = a * 2 ** level < 0.999;
    for (let row = Math.floor(top); row < bottom; row++) {
      for (let column = Math.floor(left); column < right; column++) {
        const image = imageOfChunk(layer, level, column, row);
        if (!image) continue;
        const x = nearest(e + a * column * side), y = nearest(f + d * row * side);
        context.drawImage(image, x, y, nearest(e + a * (column + 1) * side) - x, nearest(f + d * (row + 1) * side) - y);
      }
    }
  }

  // Turned one by one, chunks would show their edges, so they are joined first.
  function drawTurnedChunks(layer, level, matrix) {
    const unit = 2 ** level, [left, top, right, bottom] = seenThrough(matrix, screen.canvas).map((value) => Math.floor(value / unit));
    if (!(Math.max(right - left, bottom - top) < 8192)) return;
    const joined = blank(right - left + 1, bottom - top + 1);
    drawChunks(joined, layer, level, [1 / unit, 0, 0, 1 / unit, -left, -top]);
    screen.setTransform(...combined([unit, 0, 0, unit, left * unit, top * unit], matrix));
    screen.imageSmoothingEnabled = Math.hypot(matrix[0], matrix[1]) * unit < 0.999;
    screen.drawImage(joined.canvas, 0, 0);
    joined.canvas.width = 0;
  }

  function onScreen(blend, draw) {
    screen.save();
    try {
      screen.globalAlpha = 1;
      screen.globalCompositeOperation = blend;
      draw();
    } finally {
      screen.restore();
    }
  }

  return {
    addPicture(image, color) {
      if (!image) {
        const dot = blank(1, 1);
        dot.fillStyle = color;
        dot.fillRect(0, 0, 1, 1);
        image = dot.canvas;
      } else if (color) image = keyedOut(image, color);
      pictures.push({ image, tints: new Map() });
    },

    addLooks(buffer) {
      for (let at = 0; at < buffer.length; ) {
        const cutouts = [];
        for (let count = buffer[at++]; count; count--, at += CUTOUT) {
          const [picture, x, y, width, height, across, down, ...rest] = buffer.subarray(at, at + CUTOUT);
          const [opacity, start, end] = rest.splice(6);
          cutouts.push({ picture, x, y, width, height, area: [across, down], matrix: rest, opacity, start, end });
        }
        looks.push({ cutouts, period: cutouts.at(-1)?.end ?? 1, isAnimated: cutouts.some(({ start }) => start) });
      }
    },

    // Starts a drawing. `width` and `height` are the canvas's in CSS pixels, and `time` is in milliseconds.
    look(canvas, left, top, zoom, width, height, time) {
      const [across, down] = [(zoom * canvas.width) / width, (zoom * canvas.height) / height];
      let stale = 0;
      for (const chunk of chunks.values()) stale += chunk.usedAt < now - 250;
      for (const key of chunks.keys()) if (stale-- > SPARE_CHUNKS) chunks.delete(key);
      [screen, camera, now] = [canvas.getContext("2d"), [across, 0, 0, down, -left * across, -top * down], time];
    },

    objects(a, b, c, d, e, f, opacity, tint, blend, stamps) {
      onScreen(blend, () => drawStamps(screen, stamps, combined([a, b, c, d, e, f], camera), opacity, tint, false));
    },

    // `supply(left, top, right, bottom, grain)` gives the stamps in a box. They stay the same while `version` does.
    tiles(a, b, c, d, e, f, opacity, tint, blend, name, version, isScaled, isSquare, supply, ...clip) {
      const matrix = combined([a, b, c, d, e, f], camera), layer = { name, version, opacity, tint, isSquare, supply };
      const scale = Math.min(Math.hypot(matrix[0], matrix[1]), Math.hypot(matrix[2], matrix[3]));
      const level = Math.max(Math.floor(1e-6 - Math.log2(scale)), isScaled ? FINEST_LEVEL : 0);
      if (level > 100) return;
      onScreen(blend, () => {
        if (clip.length) {
          place(screen, combined([1, 0, 0, 1, clip[0], clip[1]], camera), clip[2] - clip[0], clip[3] - clip[1], false);
          screen.beginPath();
          screen.rect(0, 0, clip[2] - clip[0], clip[3] - clip[1]);
          screen.clip();
        }
        if (a > 0 && d > 0 && isTiny(b, a) && isTiny(c, d)) drawChunks(screen, layer, level, matrix);
        else drawTurnedChunks(layer, level, matrix);
      });
    },
  };
}

return {
  gallery,

  // An image whose size is known and whose pixels are not yet decoded. As an image, an SVG runs and fetches nothing.
  open(bytes, isSvg) {
    const image = new Image();
    image.src = URL.createObjectURL(new Blob([bytes], { type: isSvg ? "image/svg+xml" : "" }));
    return new Promise((resolve, reject) => {
      image.onload = () => resolve(image);
      image.onerror = () => reject(new Error("no picture"));
    }).finally(() => URL.revokeObjectURL(image.src));
  },

  async png(image) {
    await image.decode();
    const context = blank(image.width, image.height);
    context.drawImage(image, 0, 0);
    return (await context.canvas.convertToBlob()).arrayBuffer();
  },
};
