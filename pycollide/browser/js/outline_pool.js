// Keeps the outlines that painter.js has been taught, side by side in one array, so that a crowd is read in order.
// Each follows a head: its size, the frame that last used it, how far it reaches, the roles of its parts as bits,
// and whether an angle changes it. Its parts are as in outlines.py.
const SIZE = 0, USED = 1, REACH = 2, ROLES = 3, TURNS = 4, HEAD = 5;
const FEW = 400; // smaller calls leave a crowd's remembered keys alone

class OutlinePool {
  static head = { SIZE, REACH, ROLES, TURNS, HEAD };
  data = new Float64Array(1024);
  #end = HEAD; // so that no outline starts at 0
  #starts = new Map(); // by a shape's key
  #frame = 0;
  #crowded = 4096;
  #crowdKeys = new Float64Array(0);
  #crowdStarts = new Int32Array(0);

  // `buffer` repeats: key, length of the outline, the outline.
  learn(buffer) {
    for (let from = 0; from < buffer.length; from += 2 + buffer[from + 1]) {
      const start = this.#end, size = HEAD + buffer[from + 1];
      this.#end += size;
      if (this.#end > this.data.length) {
        const full = this.data;
        (this.data = new Float64Array(2 * this.#end)).set(full);
      }
      const data = this.data;
      data.set(buffer.subarray(from + 2, from + 2 + buffer[from + 1]), start + HEAD);
      let reach = 0, roles = 0, turns = 0;
      for (let at = start + HEAD; at < start + size; at += 3 + 2 * data[at + 2]) {
        roles |= 1 << data[at];
        for (let i = 0, p = at + 3; i < data[at + 2]; i++, p += 2) {
          reach = Math.max(reach, Math.hypot(data[p], data[p + 1]) + data[at + 1]);
          if (data[p] || data[p + 1]) turns = 1;
        }
      }
      data.set([size, this.#frame, reach, roles, turns], start);
      this.#starts.set(buffer[from], start);
    }
  }

  // Where the outline of each row's key starts, or 0. A crowd mostly has the keys that it had last time.
  startsOf(rows, stride) {
    const count = rows.length / stride, known = this.#starts;
    if (count <= FEW) return new Int32Array(count).map((_, i) => known.get(rows[i * stride]) ?? 0);
    if (this.#crowdKeys.length < count) {
      this.#crowdKeys = new Float64Array(2 * count);
      this.#crowdStarts = new Int32Array(2 * count);
    }
    const keys = this.#crowdKeys, starts = this.#crowdStarts;
    for (let i = 0; i < count; i++) {
      if (keys[i] !== rows[i * stride] || !starts[i]) starts[i] = known.get((keys[i] = rows[i * stride])) ?? 0;
    }
    return starts.subarray(0, count);
  }

  // Notes that an outline is in use, and gives its roles.
  take(start) {
    this.data[start + USED] = this.#frame;
    return this.data[start + ROLES];
  }

  // Now and then, drops the outlines that the last few frames have not used.
  nextFrame() {
    if (++this.#frame % 256 && this.#starts.size <= this.#crowded) return;
    let end = HEAD;
    for (const [key, start] of this.#starts) {
      if (this.data[start + USED] < this.#frame - 8) {
        this.#starts.delete(key);
        continue;
      }
      if (start !== end) {
        this.data.copyWithin(end, start, start + this.data[start + SIZE]);
        this.#starts.set(key, end);
      }
      end += this.data[end + SIZE];
    }
    if (end !== this.#end) this.#crowdStarts.fill(0);
    if (4 * end < this.data.length) this.data = this.data.slice(0, 2 * end);
    this.#end = end;
    this.#crowded = 4096 + 2 * this.#starts.size;
  }
}

return OutlinePool;
