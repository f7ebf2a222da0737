// node precompile.mjs FOLDER: runs FOLDER/job.py in the Pyodide that FOLDER holds.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder] = process.argv.slice(2);

// Under Node, Pyodide imports the WebSocket package `ws` at start. Compiling opens no socket.
mkdirSync(join(folder, "node_modules", "ws"), { recursive: true });
writeFileSync(join(folder, "node_modules", "ws", "index.js"), "");

const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")));
// Column numbers, which only put carets under a traceback's lines, would be a seventh of the bytecode.
const pyodide = await loadPyodide({ indexURL: folder, env: { PYTHONNODEBUGRANGES: "1" } });
pyodide.mountNodeFS("/job", folder);
pyodide.runPython(pyodide.FS.readFile("/job/job.py", { encoding: "utf8" }));
