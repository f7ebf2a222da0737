// Draws buffers of numbers on a 2D canvas. Points become screen pixels here, in doubles,
// because a canvas transform has single precision and would also scale the strokes.
const LOOP = 0, FILL_ONLY = 1, STROKE_ONLY = 2, LINE = 3; // roles of a part, as in outlines.py
const ROW = 5; // key, x, y, angle, style
const BATCH = 32; // shapes in one path: fewer cost more calls, more make the rasteriser slow
const FEW = 400; // up to here each shape is a path of its own, so that translucent overlaps show
const LINE_HEIGHT = 1.25; // of the text's size
const TAU = 2 * Math.PI;

// In a crowd, a circle up to this radius is three curves, which stray 0.02 pixels and cost half of an `arc`.
const SMALL_CIRCLE = 16;
const HANDLE = 0.7682, THIRD_Y = Math.sqrt(3) / 2; // a control point's distance; the height of a third's end
const BEND_X = HANDLE * THIRD_Y - 0.5, BEND_Y = THIRD_Y + HANDLE / 2;
const BACK_X = HANDLE * THIRD_Y + 0.5, BACK_Y = THIRD_Y - HANDLE / 2;

let counting = new Int32Array(0);
function upTo(count) {
  if (counting.length < count) counting = new Int32Array(2 * count).map((_, i) => i);
  return counting.subarray(0, count);
}

// The rows that can be drawn, sorted by style; where each style's rows end; and the rows without an outline.
function byStyle(rows, styles, starts) {
  const count = rows.length / ROW, unknown = [];
  if (styles.length === 1 && !starts.includes(0)) return { order: upTo(count), ends: [count], unknown };
  const order = new Int32Array(count), ends = new Int32Array(styles.length + 1);
  for (let i = 0; i < count; i++) {
    const style = rows[i * ROW + 4] | 0;
    if (starts[i] || styles[style].image) ends[style + 1]++;
    else unknown.push(i);
  }
  for (let style = 1; style < styles.length; style++) ends[style] += ends[style - 1];
  for (let i = 0; i < count; i++) {
    const style = rows[i * ROW + 4] | 0;
    if (starts[i] || styles[style].image) order[ends[style]++] = i;
  }
  return { order, ends, unknown };
}

return (canvas, OutlinePool) => {
  const context = canvas.getContext("2d");
  const pool = new OutlinePool(), { SIZE, REACH, ROLES, TURNS, HEAD } = OutlinePool.head;
  let left = 0, top = 0, zoom = 1;

  function use(style) {
    context.globalAlpha = style.opacity;
    context.fillStyle = style.fill ?? style.stroke ?? "transparent";
    context.strokeStyle = style.stroke ?? style.fill ?? "transparent";
    context.lineWidth = style.width || 1e-6;
    context.setLineDash(style.dash);
    context.lineJoin = "round";
    context.lineCap = style.dash.length ? "butt" : "round";
  }

  function paint(style) {
    if (style.fill) context.fill();
    if (style.stroke) context.stroke();
  }

  function circle(x, y, radius, isCrowded) {
    context.moveTo(x + radius, y);
    if (!isCrowded || radius > SMALL_CIRCLE) return context.arc(x, y, radius, 0, TAU);
    const r = radius; // three cubic curves, each a third of the way round
    context.bezierCurveTo(x + r, y + HANDLE * r, x + BEND_X * r, y + BEND_Y * r, x - r / 2, y + THIRD_Y * r);
    context.bezierCurveTo(x - BACK_X * r, y + BACK_Y * r, x - BACK_X * r, y - BACK_Y * r, x - r / 2, y - THIRD_Y * r);
    context.bezierCurveTo(x + BEND_X * r, y - BEND_Y * r, x + r, y - HANDLE * r, x + r, y);
  }

  // A loop grown by a radius: an arc round each outer corner, a mitre in each inner one.
  function rounded(xs, ys, count, radius) {
    for (let i = 0; i <= count; i++) {
      const [before, at, after] = [(i + count - 1) % count, i % count, (i + 1) % count];
      const from = Math.atan2(xs[before] - xs[at], ys[at] - ys[before]);
      const to = Math.atan2(xs[at] - xs[after], ys[after] - ys[at]);
      const turn = (to - from + TAU) % TAU;
      const outer = turn <= Math.PI + 1e-6;
      const heading = outer ? from : from + (turn - TAU) / 2;
      const reach = outer ? radius : radius / Math.max(Math.cos((TAU - turn) / 2), 0.2);
      context[i ? "lineTo" : "moveTo"](xs[at] + reach * Math.cos(heading), ys[at] + reach * Math.sin(heading));
      if (outer && i < count) context.arc(xs[at], ys[at], radius, from, from + turn);
    }
  }

  // Adds to the path those parts of one row's outline whose role has its bit in `roles`.
  const xs = [], ys = [];
  function trace(start, rows, row, roles, isStroked) {
    const data = pool.data, has = data[start + ROLES];
    if (!(has & roles)) return;
    const x = (rows[row + 1] - left) * zoom, y = (rows[row + 2] - top) * zoom, reach = data[start + REACH] * zoom;
    if (reach < 1.5 && !(has & (1 << LINE))) {
      const half = Math.max(reach * 0.8, 0.4); // too small to tell from a square, which is far cheaper
      context.rect(x - half, y - half, 2 * half, 2 * half);
      return;
    }
    const angle = data[start + TURNS] ? rows[row + 3] : 0;
    const cos = angle ? Math.cos(angle) * zoom : zoom, sin = angle ? Math.sin(angle) * zoom : 0;
    const end = start + (data[start + SIZE] | 0);
    for (let at = start + HEAD, count; at < end; at += 3 + 2 * count) {
      const role = data[at] | 0, radius = data[at + 1] * zoom;
      count = data[at + 2] | 0;
      if (!(roles & (1 << role))) continue;
      const firstX = x + data[at + 3] * cos - data[at + 4] * sin, firstY = y + data[at + 3] * sin + data[at + 4] * cos;
      if (count === 1) circle(firstX, firstY, role === LINE ? 2 : radius, rows.length > FEW * ROW);
      else if (radius) {
        for (let i = 0, p = at + 3; i < count; i++, p += 2) {
          xs[i] = x + data[p] * cos - data[p + 1] * sin;
          ys[i] = y + data[p] * sin + data[p + 1] * cos;
        }
        rounded(xs, ys, count, radius);
      } else {
        context.moveTo(firstX, firstY);
        for (let p = at + 5; p < at + 3 + 2 * count; p += 2) {
          context.lineTo(x + data[p] * cos - data[p + 1] * sin, y + data[p] * sin + data[p + 1] * cos);
        }
        // A fill closes a loop by itself, and closePath is very slow in a long path.
        if (isStroked && role === LOOP) context.lineTo(firstX, firstY);
      }
    }
  }

  // Draws rows `order[first]` to `order[end - 1]` as one path. Their outlines start at `starts` in the pool.
  function drawBatch(rows, starts, order, first, end, style) {
    const path = (roles, isStroked) => {
      context.beginPath();
      for (let i = first; i < end; i++) trace(starts[order[i]], rows, order[i] * ROW, roles, isStroked);
    };
    let has = 0;
    for (let i = first; i < end; i++) has |= pool.take(starts[order[i]]);
    if (has === 1 << LOOP) {
      path(has, Boolean(style.stroke));
      paint(style);
      return;
    }
    path((1 << LOOP) | (1 << FILL_ONLY), false);
    if (style.fill) context.fill();
    path(style.stroke ? ~(1 << FILL_ONLY) : 1 << LINE, true);
    context.stroke();
  }

  // Draws a sprite for each of the `chosen` rows. An upright one of its own size takes a single call.
  function stampAll(chosen, rows, stamps, scales) {
    const base = context.getTransform();
    let isMapped = false;
    context.globalAlpha = 1;
    context.imageSmoothingEnabled = zoom < 1;
    for (const index of chosen) {
      const row = index * ROW;
      const { image, originX, originY, width, height } = stamps[rows[row + 4]];
      let x = (rows[row + 1] - left) * zoom, y = (rows[row + 2] - top) * zoom;
      const across = scales ? scales[2 * index] : 1, down = scales ? scales[2 * index + 1] : 1;
      const wasMapped = isMapped;
      isMapped = rows[row + 3] !== 0 || across !== 1 || down !== 1;
      if (scales) context.imageSmoothingEnabled = Math.abs(across * zoom) < 1;
      if (isMapped) {
        const cos = Math.cos(rows[row + 3]), sin = Math.sin(rows[row + 3]), { a, d } = base;
        context.setTransform(a * cos * across, d * sin * across, -a * sin * down, d * cos * down, a * x, d * y);
        x = y = 0;
      } else if (wasMapped) context.setTransform(base);
      context.drawImage(image, x - originX * zoom, y - originY * zoom, width * zoom, height * zoom);
    }
    context.setTransform(base);
  }

  // `joined` puts all rows in one path, so that no hairline shows between neighbouring tiles.
  function drawRows(rows, learned, joined, scales, styles) {
    const count = rows.length / ROW;
    if (styles.every((style) => style.image)) {
      // In the rows' order, or one sprite would pass behind another whenever its frame changed.
      return stampAll(upTo(count), rows, styles, scales);
    }
    const starts = pool.startsOf(rows, ROW), size = joined ? count : count <= FEW ? 1 : BATCH;
    const { order, ends, unknown } = byStyle(rows, styles, starts);
    if (unknown.length && !learned) return Int32Array.from(unknown);
    styles.forEach((style, index) => {
      const first = index ? ends[index - 1] : 0, end = ends[index];
      if (first === end) return;
      if (style.image) return stampAll(order.subarray(first, end), rows, styles, scales);
      use(style);
      for (let i = first; i < end; i += size) drawBatch(rows, starts, order, i, Math.min(i + size, end), style);
    });
  }

  return {
    look(newLeft, newTop, newZoom) {
      [left, top, zoom] = [newLeft, newTop, newZoom];
    },

    clear(color, width, height) {
      const wide = Math.max(1, Math.round(width * devicePixelRatio));
      const high = Math.max(1, Math.round(height * devicePixelRatio));
      if (canvas.width !== wide || canvas.height !== high) {
        [canvas.width, canvas.height] = [wide, high];
      }
      context.setTransform(wide / width, 0, 0, high / height, 0, 0);
      context.clearRect(0, 0, width, height);
      if (color) {
        use(color);
        context.fillRect(0, 0, width, height);
      }
      pool.nextFrame();
    },

    learn: (buffer) => pool.learn(buffer),

    // `array` is NumPy's, and is read where it lies. Unless `learned`, rows whose outlines `learn` has yet
    // to supply are returned, and nothing is drawn.
    shapes(array, learned, joined, scales, ...styles) {
      const view = array.getBuffer();
      try {
        return drawRows(view.data, learned, joined, scales, styles);
      } finally {
        view.release();
      }
    },

    // `kind` is "lines", "arrows", "boxes" or "dots"; `points` has two points for each mark.
    marks(kind, points, style, radius) {
      use(style);
      for (let start = 0; start < points.length; start += 4 * BATCH) {
        const heads = new Path2D();
        context.beginPath();
        for (let at = start; at < Math.min(points.length, start + 4 * BATCH); at += 4) {
          const x0 = (points[at] - left) * zoom, y0 = (points[at + 1] - top) * zoom;
          let x1 = (points[at + 2] - left) * zoom, y1 = (points[at + 3] - top) * zoom;
          if (kind === "dots") circle(x0, y0, radius);
          else if (kind === "boxes") context.rect(x0, y0, x1 - x0, y1 - y0);
          else {
            const length = Math.hypot(x1 - x0, y1 - y0);
            if (kind === "arrows" && length) {
              const share = Math.min(1, (6 + 2 * style.width) / length);
              const dx = (x1 - x0) * share, dy = (y1 - y0) * share;
              heads.moveTo(x1, y1);
              [x1, y1] = [x1 - dx, y1 - dy];
              heads.lineTo(x1 - dy / 2, y1 + dx / 2);
              heads.lineTo(x1 + dy / 2, y1 - dx / 2);
            }
            context.moveTo(x0, y0);
            context.lineTo(x1, y1);
          }
        }
        if (kind === "dots" || kind === "boxes") paint(style);
        else {
          context.stroke();
          context.fillStyle = context.strokeStyle;
          context.fill(heads);
        }
      }
    },

    picture({ image, originX, originY, width, height }, x, y, angle, scaleX, scaleY, opacity) {
      context.save();
      context.globalAlpha = opacity;
      context.translate((x - left) * zoom, (y - top) * zoom);
      context.rotate(angle);
      context.scale(scaleX * zoom, scaleY * zoom);
      context.imageSmoothingEnabled = Math.abs(scaleX * zoom) < 1; // enlarged pixels stay square, like the mask's
      context.drawImage(image, -originX, -originY, width, height);
      context.restore();
    },

    text(text, x, y, style, font, size, align) {
      use(style);
      context.font = font;
      context.textAlign = align;
      context.textBaseline = "middle";
      const lines = text.split(/\r?\n/).map((line, index) => [line, x, y + index * LINE_HEIGHT * size]);
      if (style.fill && style.stroke) {
        context.lineWidth = Math.max(3, style.width);
        for (const line of lines) context.strokeText(...line);
      }
      for (const line of lines) context.fillText(...line);
    },

    // Calls `changed(width, height)` now, and when the canvas's size or the screen's density changes.
    watch(changed) {
      const [width, height] = [canvas.clientWidth, canvas.clientHeight];
      canvas.width += 8;
      canvas.height += 8;
      // A side that CSS leaves free follows the pixel count, and would grow on every frame of a dense screen.
      const [freeWidth, freeHeight] = [canvas.clientWidth !== width, canvas.clientHeight !== height];
      if (freeWidth) canvas.style.width = `${width}px`;
      if (freeHeight) canvas.style.height = `${height}px`;
      const measure = () => changed(canvas.clientWidth || 1, canvas.clientHeight || 1);
      const watchDensity = () => {
        measure();
        matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchDensity, { once: true });
      };
      watchDensity();
      new ResizeObserver(measure).observe(canvas);
    },
  };
};
