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
        "Run `pycollide serve .` in this folder and open the address that it prints.",
    );
    return;
  }

  const address = (path) => new URL(path, runtime).href;
  const blame = (path) => (error) => {
    failToLoad(address(path), error.message);
    throw error;
  };
  async function blameModule(path, error) {
    const response = await fetch(address(path), { cache: "no-store" }).catch(() => {});
    const type = response?.headers.get("Content-Type") ?? "no type";
    if (response?.ok && !/script|html/i.test(type)) {
      fail(
        `This server sends .js files as ${type}, and browsers run them only as text/javascript. ` +
          "Set that type on the server. On your own computer, run `pycollide serve` on this folder.",
      );
    }
    blame(path)(error);
  }
  const load = (path) => import(address(path)).catch((error) => blameModule(path, error));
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

  // A program that awaits for ever never finishes, and must still be seen. So after a while the panel goes
  // behind the page, and goes altogether once the page shows something and waits for none of its files.
  function giveWay(loader) {
    const isShown = (node) =>
      node !== panel && (node.nodeType === Node.TEXT_NODE ? node.data.trim() : node.offsetHeight || node.firstElementChild);
    detail.textContent = "Loading";
    bar.removeAttribute("value");
    let quiet = 0;
    const check = () => {
      if (state.pycollide !== "loading") return;
      panel.style.zIndex = -1;
      quiet = loader.downloads || ![...document.body.childNodes].some(isShown) ? 0 : quiet + 1;
      if (quiet > 2) panel.remove();
      else setTimeout(check, 150);
    };
    setTimeout(check, 4500);
  }

  function addProgram(config, extras, onRunning) {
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
      ...extras,
      downloads: 0, // how many files the program is waiting for
      running() {
        onRunning();
        python.target.style.display = "contents"; // PyScript's output element must not disturb the layout
      },
      starting: () => giveWay(window.pycollideLoader),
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
    const serving = site.changes && (await own("serving"));
    serving?.follow(address(site.changes));
    if (site.error) return fail(site.error);

    const [python, storage, versions] = await Promise.all(["python", "storage", "versions"].map(own));
    if (site.config.interpreter) bar.removeAttribute("value");
    else python.startDownloads(site, showProgress(site)).catch((error) => fail(error.message));
    const root = new URL("..", runtime);
    versions.useVersions(site.versions, root);
    const undo = [storage.tolerateBlockedStorage(address(built.folder)), watchPyScript()];
    const config = { interpreter: address(`${built.folder}/python.js`), ...site.config };
    addProgram(config, { root: root.href, links: site.links, warn: serving?.warn }, () => undo.forEach((step) => step()));
    // The second address is for a cache that holds an older core.js, without the modules that it imports.
    await import(address("pyscript/core.js")).catch(() => load(`pyscript/core.js?v=${built.pyscript}`));
  }

  start().catch((error) => fail(error?.message ?? String(error)));
})();
