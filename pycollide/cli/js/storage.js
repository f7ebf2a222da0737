// PyScript opens two IndexedDB databases as it starts, and stops if the browser blocks site data.
// Where that is so it gets an empty one. Its cache of packages, which a site never uses, always does.
const answer = (request, result) => {
  queueMicrotask(() => request.onsuccess({ target: { result } }));
  return request;
};
const nothing = () => answer({});
const store = { getAllKeys: () => answer({}, []), getKey: nothing, get: nothing, clear: nothing };
const empty = { transaction: () => ({ objectStore: () => store }), close() {} };

// Returns a function that puts the browser's own behaviour back.
export function tolerateBlockedStorage(pythonFolder) {
  const plainOpen = IDBFactory.prototype.open;
  IDBFactory.prototype.open = function (name, ...rest) {
    if (!String(name).startsWith("IDBMap/")) return plainOpen.call(this, name, ...rest);
    const request = {};
    if (name.startsWith(`IDBMap/${pythonFolder}@`)) return answer(request, empty);
    try {
      Object.assign(plainOpen.call(this, name, ...rest), {
        onupgradeneeded: (event) => request.onupgradeneeded(event),
        onsuccess: (event) => request.onsuccess(event),
        onerror: (event) => (event.preventDefault(), answer(request, empty)),
      });
    } catch {
      answer(request, empty);
    }
    return request;
  };
  return () => (IDBFactory.prototype.open = plainOpen);
}
