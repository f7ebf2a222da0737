// The page's end of the worker. A worker that dies sends no event, so every wait has a timer.
const SLOW_MS = 1500;
const DEAD_MS = 12000;
const START_MS = 120000;

return (workerScript, pythonURL, files, report) => {
  let worker, timer, reply, closed;

  // The second timer lets a message go first that arrived while the page itself was busy.
  function after(delay, action) {
    clearTimeout(timer);
    timer = setTimeout(() => (timer = setTimeout(action, 100)), delay);
  }

  function fail(cause) {
    if (closed) return;
    link.close();
    report("failed", cause);
  }

  function receive({ data }) {
    if (data.error !== undefined) return fail(data.error);
    clearTimeout(timer);
    link.busy = false;
    reply = data.reply;
    report("running");
  }

  function start() {
    if (closed) return;
    try {
      const url = URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" }));
      worker = new Worker(url, { type: "module", name: "pycollide" });
      URL.revokeObjectURL(url);
      worker.onmessage = receive;
      worker.onerror = (event) => (event.preventDefault(), fail(event.message ?? "its script did not load"));
      worker.postMessage({ python: new URL(pythonURL, document.baseURI).href, files });
    } catch (error) {
      return fail(error.message);
    }
    after(START_MS, () => fail("it did not start"));
    report("starting");
  }

  const link = {
    busy: true,
    submit(job) {
      link.busy = true;
      reply = undefined;
      worker.postMessage({ job }, [job.buffer]);
      after(SLOW_MS, () => {
        after(DEAD_MS - SLOW_MS, () => fail("it stopped answering"));
        report("slow");
      });
    },
    take() {
      const taken = reply;
      reply = undefined;
      return taken;
    },
    close() {
      closed = true;
      clearTimeout(timer);
      if (worker) worker.onmessage = null;
      worker?.terminate();
    },
  };
  queueMicrotask(start); // so that no report reaches the app in the middle of a step
  return link;
};
