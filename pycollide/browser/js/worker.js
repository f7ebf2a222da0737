// The worker: starts Pyodide with the page's own kernel, then answers one job at a time.
let answer;

// Pyodide would switch stacks, which crashes Chromium's heap profiler and the whole tab with it.
delete WebAssembly.Suspending;
delete WebAssembly.promising;

async function start({ python, files }) {
  const { loadPyodide } = await import(python);
  const pyodide = await loadPyodide({ indexURL: new URL(".", python).href, bare: true, stdout() {} });
  for (const [path, bytes] of files) {
    pyodide.FS.mkdirTree(`${pyodide.FS.cwd()}/${path.slice(0, path.lastIndexOf("/"))}`);
    pyodide.FS.writeFile(path, bytes);
  }
  answer = pyodide.runPython(`
from pyodide.ffi import to_js
from pycollide.broad.job import answer_job
lambda job: to_js(answer_job(job.to_bytes()))`);
}

onmessage = async ({ data }) => {
  try {
    if (data.job) {
      const reply = answer(data.job);
      postMessage({ reply }, [reply.buffer]);
    } else {
      await start(data);
      postMessage({});
    }
  } catch (error) {
    postMessage({ error: String(error?.message ?? error).trim().split("\n").pop() });
  }
};
