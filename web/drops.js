// Takes dropped files from the moment that the page shows, and holds them until Python asks for them.
window.pycollideDrops = (() => {
  const waiting = [];
  let receive = (...drop) => waiting.push(drop);
  const showCover = (shown) => (document.getElementById("drop").hidden = !shown);

  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    showCover(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || showCover(false));
  addEventListener("drop", (event) => {
    showCover(false);
    // The browser empties the list when this returns.
    const items = [...event.dataTransfer.items]
      .filter((item) => item.kind === "file")
      .map((item) => (item.webkitGetAsEntry()?.isDirectory ? item.webkitGetAsEntry() : item.getAsFile()));
    if (!items.length) return;
    event.preventDefault();
    receive(items, event.clientX, event.clientY);
  });

  return {
    // Each drop is then a "filesdrop" event of the window.
    start() {
      receive = (items, x, y) => dispatchEvent(new CustomEvent("filesdrop", { detail: { items, x, y } }));
      for (const drop of waiting.splice(0)) receive(...drop);
    },
  };
})();
