// Downloads packs, whose format runtime/packs.py gives, and puts their files in Pyodide's file system.
const plainFetch = globalThis.fetch.bind(globalThis);
const ENETUNREACH = 40; // as Emscripten numbers it

export const runtime = new URL("..", import.meta.url);

export class DownloadError extends Error {
  constructor(url, cause) {
    super(`Could not load ${new URL(url).pathname} (${cause}).\nCheck the connection, then reload.`);
  }
}

function parse(bytes) {
  let offset = bytes.indexOf(10) + 1;
  const { root, files, late } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, offset)));
  return { root, late, files: new Map(files.map(([name, size]) => [name, bytes.subarray(offset, (offset += size))])) };
}

async function attempt(url, cache, onBytes) {
  const response = await plainFetch(url, { cache });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const counter = new TransformStream({ transform: (part, next) => (onBytes(part.length), next.enqueue(part)) });
  const stream = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("deflate"));
  const content = await new Response(stream).arrayBuffer().catch(() => {
    throw new Error("it is damaged or cut short");
  });
  return parse(new Uint8Array(content));
}

// A name never changes its content, so any copy that the browser holds will do, unless it is a failure.
export async function download(path, onBytes) {
  const url = new URL(path, runtime);
  try {
    return await attempt(url, "force-cache", onBytes).catch(() => attempt(url, "reload", onBytes));
  } catch (error) {
    throw new DownloadError(url, error.message);
  }
}

// An import cannot wait for a promise. So this blocks, and uses Python's zlib in place of the browser's.
function downloadNow(path, size, wasm) {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(path, runtime), false);
  request.overrideMimeType("text/plain; charset=x-user-defined"); // each byte becomes one character
  // Python lets go of its lock to open a file, and Firefox may run a finalizer that needs it meanwhile.
  const lock = wasm._PyGILState_Ensure();
  try {
    request.send();
  } finally {
    wasm._PyGILState_Release(lock);
  }
  if (request.status !== 200) throw new Error(`HTTP ${request.status}`);
  const text = request.responseText;
  const sizeAt = wasm._malloc(4 + size + text.length) >>> 0;
  const [output, input] = [sizeAt + 4, sizeAt + 4 + size];
  if (!sizeAt) throw new Error("out of memory");
  try {
    const heap = wasm.HEAPU8;
    for (let i = 0; i < text.length; i++) heap[input + i] = text.charCodeAt(i);
    wasm.HEAPU32[sizeAt >>> 2] = size;
    if (wasm._uncompress(output, sizeAt, input, text.length)) throw new Error("it is damaged or cut short");
    return parse(wasm.HEAPU8.slice(output, input));
  } finally {
    wasm._free(sizeAt);
  }
}

// Returns a function that adds a pack's files. Those of its late packs get their content when first opened.
export function installer(wasm) {
  const { FS } = wasm;
  const folders = new Map();
  const promised = new Map(); // by path, the file if it has no content yet

  function create(path) {
    const cut = path.lastIndexOf("/");
    const folder = path.slice(0, cut);
    if (!folders.has(folder)) {
      FS.mkdirTree(folder);
      folders.set(folder, FS.lookupPath(folder).node);
    }
    const parent = folders.get(folder);
    return parent.node_ops.mknod(parent, path.slice(cut + 1), 0o100666, 0);
  }

  function fill(path, bytes) {
    const node = promised.get(path);
    if (!node) return;
    promised.set(path, null);
    delete node.stream_ops.open;
    if (node.usedBytes) node.contents = bytes; // else the program has emptied it, to write its own
  }

  function promise(path, size, fetchPack) {
    const node = Object.assign(create(path), { usedBytes: size });
    node.stream_ops = { ...node.stream_ops, open: fetchPack };
    promised.set(path, node);
  }

  function fetchLate(path, size) {
    try {
      const { root, files } = downloadNow(path, size, wasm);
      for (const [name, bytes] of files) fill(`${root}/${name}`, bytes);
    } catch (error) {
      console.error(new DownloadError(new URL(path, runtime), error.message).message);
      throw new FS.ErrnoError(ENETUNREACH);
    }
  }

  return ({ root, files, late }) => {
    for (const [name, contents] of files) {
      const path = `${root}/${name}`;
      if (promised.has(path)) fill(path, contents);
      else Object.assign(create(path), { contents, usedBytes: contents.length });
    }
    for (const [pack, packSize, sizes] of late) {
      for (const [name, size] of sizes) promise(`${root}/${name}`, size, () => fetchLate(pack, packSize));
    }
  };
}
