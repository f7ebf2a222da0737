// Under `pycollide serve`: reloads the page when a file changes. The server answers once one has.
export function reloadOnChange(url) {
  let waiting;

  // A hidden tab does not wait, as a browser opens only six connections to one server.
  async function wait() {
    waiting?.abort();
    if (document.hidden) return;
    waiting = new AbortController();
    try {
      const response = await fetch(url, { cache: "no-store", signal: waiting.signal });
      if ((await response.text()).trim() === "changed") location.reload();
    } catch {
      // The tab was hidden, or the server has stopped.
    }
  }

  document.addEventListener("visibilitychange", wait);
  wait();
}
