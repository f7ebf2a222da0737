// PyScript opens two IndexedDB databases and a BroadcastChannel as it starts, and stops if a browser that
// blocks site data refuses one. It then gets an empty one. Its cache of packages is always empty, as
// a site never uses it.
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

  const PlainChannel = BroadcastChannel;
  window.BroadcastChannel = new Proxy(PlainChannel, {
    construct(...call) {
      try {
        return Reflect.construct(...call);
      } catch {
        return new MessageChannel().port1; // nobody is at the other end
      }
    },
  });
  return () => ([IDBFactory.prototype.open, window.BroadcastChannel] = [plainOpen, PlainChannel]);
}
