// Starts PyScript, runs the Python file named by this script's data-main, and shows progress or what failed.
// A classic script, because browsers refuse modules on a page that was opened from disk.
(() => {
  const built = {/* built */};
  const main = document.currentScript.dataset.main ?? "main.py";
  const runtime = new URL(".", document.currentScript.src);
  const state = document.documentElement.dataset;

  // As in python.js, for an app that brings its own Pyodide.
  delete WebAssembly.Suspending;
  delete WebAssembly.promising;

  const panel = document.createElement("div");
  panel.id = "pycollide-loader";
  panel.innerHTML = `
    <style>
      #pycollide-loader { position: fixed; inset: 0; z-index: 1000; display: grid; place-content: center;
        gap: 12px; padding: 24px; color-scheme: light dark; background: Canvas; color: CanvasText;
        font: 15px/1.5 system-ui, sans-serif; }
      #pycollide-loader > * { margin: 0; width: min(34em, 86vw); text-align: center; }
      #pycollide-loader progress { width: min(20em, 70vw); justify-self: center; accent-color: #3b6fe0; }
      #pycollide-loader p { white-space: pre-wrap; overflow-wrap: anywhere; }
    </style>
    <strong></strong><progress aria-label="Loading" value="0"></progress><p role="status"></p>`;
  const [, heading, bar, detail] = panel.children;
  heading.textContent = document.title;
  detail.textContent = "Downloading Python";
  document.body.append(panel);
  state.pycollide = "loading";

  function fail(message) {
    if (state.pycollide !== "loading") return;
    state.pycollide = "failed";
    heading.textContent = "The page could not start";
    detail.textContent = message;
    detail.setAttribute("role", "alert");
    bar.remove();
    document.body.append(panel);
  }

  function failToLoad(url, cause) {
    fail(`Could not load ${new URL(url, location.href).pathname} (${cause}).\nCheck the connection, then reload.`);
  }

  if (location.protocol === "file:") {
    fail(
      "Browsers do not run Python from a page that was opened from disk. " +
        "Run `python -m http.server` in this folder and open the address that it prints.",
    );
    return;
  }

  const address = (path) => new URL(path, runtime).href;
  const blame = (path) => (error) => {
    failToLoad(address(path), error.message);
    throw error;
  };
  const load = (path) => import(address(path)).catch(blame(path));
  const own = (name) => load(`${built.folder}/${name}.js`);

  async function fetchOrFail(plainFetch, request, options) {
    const url = request.url ?? String(request);
    try {
      const response = await plainFetch(request, options);
      if (!response.ok) failToLoad(url, `HTTP ${response.status}`);
      return response;
    } catch (error) {
      failToLoad(url, error.message);
      throw error;
    }
  }

  // PyScript waits for ever after some failures, and reports others only by adding an element to the page.
  function watchPyScript() {
    const plainFetch = window.fetch;
    const onRejection = ({ reason }) => fail(reason?.message ?? String(reason));
    const reports = new MutationObserver(() => {
      const report = document.querySelector(".py-error");
      if (report) fail(report.textContent);
    });
    window.fetch = (request, options) => fetchOrFail(plainFetch, request, options);
    addEventListener("unhandledrejection", onRejection);
    reports.observe(document.body, { childList: true });
    return () => {
      window.fetch = plainFetch;
      removeEventListener("unhandledrejection", onRejection);
      reports.disconnect();
    };
  }

  function showProgress(site) {
    const sizes = Object.values(site.packs).flatMap(Object.values);
    const total = sizes.reduce((sum, size) => sum + size, 0);
    let received = 0;
    bar.max = 1.1 * total; // the rest is Python starting
    return (count) => {
      bar.value = received += count;
      if (received >= total && state.pycollide === "loading") detail.textContent = "Starting Python";
    };
  }

  function addProgram(config, onRunning) {
    const python = Object.assign(document.createElement("script"), { type: "py" });
    python.textContent = `
import gc, js, traceback
try:
    js.pycollideLoader.running()
    from pycollide.browser.start import run_app
    gc.freeze()  # the libraries stay for good, so no collection need look at them
    gc.enable()
    js.pycollideLoader.finish(await run_app(js.pycollideLoader.main))
except Exception:
    js.pycollideLoader.fail(traceback.format_exc())
`;
    // PyScript refuses a page whose scripts give different settings.
    const others = document.querySelectorAll("script[type=py][config$='pyscript.toml']:not([worker])");
    for (const script of [python, ...others]) script.setAttribute("config", JSON.stringify(config));
    window.pycollideLoader = {
      main,
      fail,
      running() {
        onRunning();
        python.target.style.display = "contents"; // PyScript's output element must not disturb the layout
      },
      starting() {
        // A program that awaits for ever never finishes, and must still be seen.
        setTimeout(() => state.pycollide === "loading" && panel.remove(), 5000);
      },
      finish(succeeded) {
        state.pycollide = succeeded ? "ready" : "failed";
        panel.remove();
      },
    };
    document.head.append(python);
  }

  async function start() {
    const manifest = fetchOrFail(fetch, address("site.json"), { cache: "no-store" });
    // A browser finds modules one after another, and would queue each behind the large files.
    for (const href of built.modules.map(address)) {
      document.head.append(Object.assign(document.createElement("link"), { rel: "modulepreload", href }));
    }
    const site = await (await manifest).json().catch(blame("site.json"));
    if (site.changes) (await own("reloading")).reloadOnChange(address(site.changes));
    if (site.error) return fail(site.error);

    const [python, storage, versions] = await Promise.all(["python", "storage", "versions"].map(own));
    if (site.config.interpreter) bar.removeAttribute("value");
    else python.startDownloads(site, showProgress(site)).catch((error) => fail(error.message));
    versions.useVersions(site.versions, new URL("..", runtime));
    const undo = [storage.tolerateBlockedStorage(address(built.folder)), watchPyScript()];
    const config = { interpreter: address(`${built.folder}/python.js`), ...site.config };
    addProgram(config, () => undo.forEach((step) => step()));
    // The second address is for a cache that holds an older core.js, without the modules that it imports.
    await import(address("pyscript/core.js")).catch(() => load(`pyscript/core.js?v=${built.pyscript}`));
  }

  start().catch((error) => fail(error?.message ?? String(error)));
})();
