// Draws buffers of numbers on a 2D canvas. Points become screen pixels here, in doubles,
// because a canvas transform has single precision and would also scale the strokes.
const [LOOP, FILL_ONLY, STROKE_ONLY, LINE] = [0, 1, 2, 3]; // roles of a part, as in outlines.py
const ROW = 5; // key, x, y, angle, style
const BATCH = 32; // shapes in one path: fewer cost more calls, more make the rasteriser slow
const FEW = 400; // up to here each shape is a path of its own, so that translucent overlaps show
const TAU = 2 * Math.PI;

return (canvas) => {
  const context = canvas.getContext("2d");
  const outlines = new Map();
  let left = 0, top = 0, zoom = 1;
  let frame = 0, crowded = 4096;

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

  function circle(x, y, radius) {
    context.moveTo(x + radius, y);
    context.arc(x, y, radius, 0, TAU);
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
  function trace({ data, reach, roles: has }, rows, row, roles) {
    if (!(has & roles)) return;
    const x = (rows[row + 1] - left) * zoom, y = (rows[row + 2] - top) * zoom;
    if (reach * zoom < 1.5 && !(has & (1 << LINE))) {
      const half = Math.max(reach * zoom * 0.8, 0.4); // too small to tell from a square, which is far cheaper
      context.rect(x - half, y - half, 2 * half, 2 * half);
      return;
    }
    const cos = Math.cos(rows[row + 3]) * zoom, sin = Math.sin(rows[row + 3]) * zoom;
    for (let at = 0; at < data.length; at += 3 + 2 * data[at + 2]) {
      const role = data[at], radius = data[at + 1] * zoom, count = data[at + 2];
      if (!(roles & (1 << role))) continue;
      for (let i = 0, p = at + 3; i < count; i++, p += 2) {
        xs[i] = x + data[p] * cos - data[p + 1] * sin;
        ys[i] = y + data[p] * sin + data[p + 1] * cos;
      }
      if (count === 1) circle(xs[0], ys[0], role === LINE ? 2 : radius);
      else if (radius) rounded(xs, ys, count, radius);
      else {
        context.moveTo(xs[0], ys[0]);
        for (let i = 1; i < count; i++) context.lineTo(xs[i], ys[i]);
        if (role <= FILL_ONLY) context.lineTo(xs[0], ys[0]); // closePath is very slow in a long path
      }
    }
  }

  function drawBatch(batch, rows, style) {
    const path = (roles) => {
      context.beginPath();
      for (let i = 0; i < batch.length; i += 2) trace(batch[i], rows, batch[i + 1], roles);
    };
    let has = 0;
    for (let i = 0; i < batch.length; i += 2) has |= batch[i].roles;
    if (has === 1 << LOOP) {
      path(has);
      paint(style);
      return;
    }
    path((1 << LOOP) | (1 << FILL_ONLY));
    if (style.fill) context.fill();
    path(style.stroke ? ~(1 << FILL_ONLY) : 1 << LINE);
    context.stroke();
  }

  // Draws a sprite for each of the `chosen` rows. An upright one takes a single call.
  function stampAll(chosen, rows, stamps) {
    const base = context.getTransform();
    let isTurned = false;
    context.globalAlpha = 1;
    context.imageSmoothingEnabled = zoom < 1;
    for (const row of chosen) {
      const { image, originX, originY, width, height } = stamps[rows[row + 4]];
      let x = (rows[row + 1] - left) * zoom, y = (rows[row + 2] - top) * zoom;
      if (rows[row + 3]) {
        const cos = Math.cos(rows[row + 3]), sin = Math.sin(rows[row + 3]);
        context.setTransform(base.a * cos, base.d * sin, -base.a * sin, base.d * cos, base.a * x, base.d * y);
        x = y = 0;
      } else if (isTurned) context.setTransform(base);
      isTurned = rows[row + 3] !== 0;
      context.drawImage(image, x - originX * zoom, y - originY * zoom, width * zoom, height * zoom);
    }
    context.setTransform(base);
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
      frame++;
      if (outlines.size > crowded || frame % 256 === 0) {
        for (const [key, outline] of outlines) if (outline.frame < frame - 8) outlines.delete(key);
        crowded = 4096 + 2 * outlines.size;
      }
    },

    // Which rows have an outline that `learn` has yet to supply.
    unknown(rows, ...styles) {
      const found = [];
      for (let row = 0; row < rows.length; row += ROW) {
        if (!styles[rows[row + 4]].image && !outlines.has(rows[row])) found.push(row / ROW);
      }
      return Int32Array.from(found);
    },

    // `buffer` repeats: key, length of the outline, the outline.
    learn(buffer) {
      for (let start = 0; start < buffer.length; start += 2 + buffer[start + 1]) {
        const data = Array.from(buffer.subarray(start + 2, start + 2 + buffer[start + 1]));
        let reach = 0, roles = 0;
        for (let at = 0; at < data.length; at += 3 + 2 * data[at + 2]) {
          roles |= 1 << data[at];
          for (let i = 0, p = at + 3; i < data[at + 2]; i++, p += 2) {
            reach = Math.max(reach, Math.hypot(data[p], data[p + 1]) + data[at + 1]);
          }
        }
        outlines.set(buffer[start], { data, reach, roles, frame });
      }
    },

    // `joined` puts all rows in one path, so that no hairline shows between neighbouring tiles.
    shapes(rows, joined, ...styles) {
      if (styles.every((style) => style.image)) {
        // In the rows' order, or one sprite would pass behind another whenever its frame changed.
        stampAll(Array.from({ length: rows.length / ROW }, (_, index) => index * ROW), rows, styles);
        return;
      }
      const size = joined ? Infinity : rows.length / ROW <= FEW ? 1 : BATCH;
      const chosen = styles.map(() => []);
      for (let row = 0; row < rows.length; row += ROW) chosen[rows[row + 4]].push(row);
      styles.forEach((style, index) => {
        if (style.image) return stampAll(chosen[index], rows, styles);
        use(style);
        const batch = [];
        for (const row of chosen[index]) {
          const outline = outlines.get(rows[row]);
          if (!outline) continue;
          outline.frame = frame;
          if (batch.push(outline, row) >= 2 * size) drawBatch(batch.splice(0), rows, style);
        }
        if (batch.length) drawBatch(batch, rows, style);
      });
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

    text(text, x, y, style, size, align) {
      use(style);
      context.font = `${size}px system-ui, sans-serif`;
      context.textAlign = align;
      context.textBaseline = "middle";
      if (style.fill && style.stroke) {
        context.lineWidth = Math.max(3, style.width);
        context.strokeText(text, x, y);
      }
      context.fillText(text, x, y);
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
