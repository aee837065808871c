// Notes when a page, and when Proteus's dock, was last drawn. It runs in every frame, before the site's scripts.
// A page is drawn once it is parsed and painted, and again whenever a script adds much text, as a route does, or
// scrolls it, as a landing does.
(() => {
  const SOME_TEXT = 200;
  const UI = "[data-proteus-ui]";
  const drawn = { page: 0, dock: 0 };
  const note = (what) => (drawn[what] = Date.now());

  new MutationObserver((records) => {
    if (document.readyState === "loading") return;
    const added = records.flatMap(({ addedNodes }) => [...addedNodes]).filter((node) => !document.head?.contains(node));
    const isOurs = (node) => (node.closest ? node : node.parentElement)?.closest(UI);
    const texts = added.filter((node) => !isOurs(node) && !/^(script|style)$/.test(node.localName));
    if (added.some(isOurs)) note("dock");
    if (texts.reduce((sum, node) => sum + node.textContent.length, 0) > SOME_TEXT) note("page");
  }).observe(document, { subtree: true, childList: true });

  addEventListener("DOMContentLoaded", () => {
    note("page");
    if (document.querySelector(UI)) note("dock");
  });
  addEventListener("scroll", () => note("page"), true);
  addEventListener("pageshow", ({ persisted }) => persisted && note("page"));

  self.weekDrawn = () => {
    const painted = performance.getEntriesByName("first-contentful-paint")[0]?.startTime ?? 0;
    return { ...drawn, page: Math.max(drawn.page, performance.timeOrigin + painted) };
  };
})();
