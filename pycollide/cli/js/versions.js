// Adds ?v=HASH to each address of a file of the site that a script asks for, so that no cache is stale.
// It also forgives a name's letter case, as the disks that games are made on do and most hosts do not.
const folded = (path) => path.normalize("NFC").toUpperCase().toLowerCase();

// `versions` has the hashes by path under `root`. They are empty where the server lets nothing go stale.
export function useVersions(versions, root) {
  const spellings = new Map(Object.keys(versions).map((path) => [folded(path), path]));

  function versioned(address) {
    if (address === "") return address; // it clears an element, and does not mean the page
    try {
      const url = new URL(address, document.baseURI);
      if (url.origin !== root.origin || !url.pathname.startsWith(root.pathname)) return address;
      const asked = decodeURIComponent(url.pathname.slice(root.pathname.length));
      const path = Object.hasOwn(versions, asked) ? asked : spellings.get(folded(asked));
      if (path === undefined) return address;
      if (path !== asked) url.pathname = root.pathname + path.split("/").map(encodeURIComponent).join("/");
      const hash = versions[path];
      if (hash && !url.searchParams.getAll("v").includes(hash)) url.search += `${url.search && "&"}v=${hash}`;
      return hash || path !== asked ? url.href : address;
    } catch {
      return address; // the browser says what is wrong with it
    }
  }

  const plainFetch = window.fetch;
  window.fetch = (request, ...rest) => {
    if (!(request instanceof Request)) return plainFetch(versioned(request), ...rest);
    const url = request.method === "GET" ? versioned(request.url) : request.url;
    return plainFetch(url === request.url ? request : new Request(url, request), ...rest);
  };

  const plainOpen = XMLHttpRequest.prototype.open;
  XMLHttpRequest.prototype.open = function (method, address, ...rest) {
    return plainOpen.call(this, method, versioned(address), ...rest);
  };

  for (const { prototype } of [HTMLImageElement, HTMLMediaElement, HTMLSourceElement, HTMLScriptElement]) {
    const { set } = Object.getOwnPropertyDescriptor(prototype, "src");
    Object.defineProperty(prototype, "src", {
      set(address) {
        set.call(this, versioned(address));
      },
    });
  }

  window.Audio = new Proxy(Audio, {
    construct: (plain, addresses, target) => Reflect.construct(plain, addresses.map(versioned), target),
  });
}
