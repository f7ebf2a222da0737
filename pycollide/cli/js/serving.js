// Under `pycollide serve`: reloads the page when a file changes, and shows warnings on it.
const RETRY_MS = 1000;
const shown = new Set();
let list;

export function warn(text) {
  if (shown.has(text) || shown.size >= 50) return;
  shown.add(text);
  if (!list?.isConnected) {
    const [panel, button] = ["div", "button"].map((tag) => document.createElement(tag));
    list = document.createElement("div");
    panel.id = "pycollide-warnings";
    panel.setAttribute("role", "log");
    panel.style.cssText = `position:fixed;z-index:1001;right:12px;top:12px;box-sizing:border-box;display:flex;gap:16px;
      align-items:start;max-width:min(44em,100vw - 24px);max-height:40vh;overflow:auto;padding:12px 14px;
      border-radius:8px;background:#78350f;color:#fff;font:13px/1.5 ui-monospace,monospace`;
    list.style.cssText = "display:grid;gap:8px;overflow-wrap:anywhere";
    Object.assign(button, { textContent: "Dismiss", onclick: () => panel.remove() });
    button.style.cssText = "all:revert;flex:none";
    panel.append(list, button);
    document.body.append(panel);
  }
  list.append(Object.assign(document.createElement("div"), { textContent: text }));
}

export function follow(url) {
  let events, retry;

  // A hidden tab does not listen, as a browser opens only six connections to one server.
  function listen() {
    clearTimeout(retry);
    events?.close();
    if (document.hidden) return;
    events = new EventSource(url);
    events.addEventListener("warning", ({ data }) => warn(data));
    events.addEventListener("changed", () => (events.close(), location.reload()));
    // The server has stopped, and may be started again. Not every browser keeps trying by itself.
    events.onerror = () => (events.close(), (retry = setTimeout(listen, RETRY_MS)));
  }

  document.addEventListener("visibilitychange", listen);
  listen();
}
