// Stands in for pyodide.mjs, in a page or a worker: starts Pyodide with this site's files.
import { DownloadError, download, installer, runtime } from "./packs.js";
import { loadPyodide as loadStock } from "./pyodide.js";

export { version } from "./pyodide.js";

// Pyodide runs async code on a second stack where the browser can switch stacks. Chromium's heap profiler, which
// a share of launches get, crashes the tab when it walks that stack. Pyodide has no option to do without.
delete WebAssembly.Suspending;
delete WebAssembly.promising;

const indexURL = new URL("pyodide/", runtime).href;
let started;

// Each stage has the connection to itself, and downloads while Python is busy with the one before.
export function startDownloads(site, onBytes = () => {}, stages = Object.keys(site.packs)) {
  started = { site };
  let before = Promise.resolve();
  for (const stage of stages) {
    const paths = Object.keys(site.packs[stage]);
    before = started[stage] = before.then(() => Promise.all(paths.map((path) => download(path, onBytes))));
  }
  return before;
}

async function manifest() {
  const url = new URL("site.json", runtime);
  const response = await fetch(url, { cache: "no-store" });
  if (!response.ok) throw new DownloadError(url, `HTTP ${response.status}`);
  return response.json();
}

async function importBytes(bytes) {
  const url = URL.createObjectURL(new Blob([bytes], { type: "text/javascript" }));
  try {
    return await import(url);
  } catch {
    return import("./pyodide.asm.js"); // the host's security policy forbids blobs
  } finally {
    URL.revokeObjectURL(url);
  }
}

function compile(bytes) {
  return WebAssembly.compile(bytes).catch((error) => {
    throw new Error(`This browser cannot run Python. Try a newer one.\n(${error.message})`);
  });
}

// Pyodide fetches two files by itself, and waits for ever if its WebAssembly does not start.
async function withModule(module, start) {
  const [plainFetch, plainInstantiate] = [globalThis.fetch, WebAssembly.instantiateStreaming];
  const unneeded = [`${indexURL}pyodide.asm.wasm`, `${indexURL}python_stdlib.zip`];
  globalThis.fetch = (url, ...rest) =>
    unneeded.includes(String(url)) ? Promise.resolve(new Response()) : plainFetch(url, ...rest);
  try {
    return await new Promise((resolve, reject) => {
      WebAssembly.instantiateStreaming = async (source, imports) => {
        if (!imports?.env?.Jsv_GetError_import) return plainInstantiate(source, imports);
        const instance = WebAssembly.instantiate(module, imports);
        instance.catch(reject);
        return { module, instance: await instance };
      };
      start().then(resolve, reject);
    });
  } finally {
    [globalThis.fetch, WebAssembly.instantiateStreaming] = [plainFetch, plainInstantiate];
  }
}

// With `bare`, Python has its standard library and nothing else.
export async function loadPyodide({ bare = false, packages = [], ...options } = {}) {
  const isForLoader = Boolean(started);
  if (!started) startDownloads(await manifest(), undefined, bare ? ["python"] : undefined).catch(() => {});
  const { site, python, libraries, more } = started;
  started = undefined; // the file system takes the bytes over
  const [{ files: interpreter }, standard] = await python;
  const [module, { default: createModule }] = await Promise.all([
    compile(interpreter.get("pyodide.asm.wasm")),
    importBytes(interpreter.get("pyodide.asm.mjs")),
  ]);
  interpreter.clear();

  let install;
  const pyodide = await withModule(module, () =>
    loadStock({
      ...options,
      indexURL,
      packageBaseUrl: indexURL,
      lockFileContents: site.lock,
      createPyodideModule(settings) {
        settings.onRuntimeInitialized = () => {
          settings.FS.unlink(standard.root); // a folder takes the place of the zip, which Pyodide has left empty
          install = installer(settings);
          install(standard);
        };
        // Starting makes many objects and little garbage. The loader turns the collector on again.
        if (isForLoader) settings.postRun = [() => settings._PyGC_Disable()];
        return createModule(settings);
      },
    }),
  );
  if (bare) return pyodide;

  (await libraries).forEach(install);
  pyodide.runPython("__import__('sys').path_importer_cache.clear()");
  pyodide.loadedPackages.numpy = "default channel";
  pyodide.pycollideSite = { python: import.meta.url, complete: more.then((packs) => packs.forEach(install)) };

  // The build has turned every package that is given by name into wheels.
  const wheels = site.wheels.map((path) => new URL(path, runtime).href);
  wheels.push(...packages.filter((name) => name.endsWith(".whl")));
  if (wheels.length) {
    await pyodide.pycollideSite.complete;
    const problems = [];
    await pyodide.loadPackage(wheels, { messageCallback() {}, errorCallback: (text) => problems.push(text) });
    if (problems.length) throw new Error(problems.join("\n"));
  }
  return pyodide;
}
