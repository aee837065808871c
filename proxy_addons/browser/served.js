// What the proxy said about this page, and how the browser came by it.

const script = /** @type {HTMLScriptElement} */ (document.currentScript);
// Frameworks that hydrate the whole document fail on a node that they did not render.
script.remove();

/** @type {Served} */
export const served = JSON.parse(script.dataset.plan ?? "{}");

const [timing] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));

export const isNewNavigation = timing?.type === "navigate";
// A page that is loaded by Back or Forward may come from the cache, with the ticket that it had before.
export const isRestored = timing?.type === "back_forward";
// A service worker may answer with a page that it kept, which the proxy never learns of.
export const isFromWorker = timing?.workerStart > 0;
// A page that was kept may offer what has been forgotten since.
if (isRestored || isFromWorker) served.sealed = undefined;

/**
 * An address without its fragment, unless that is a route such as `#/boats`.
 * personalizer/core/addresses.py tells routes in the same way.
 */
export function pageAddress(address = location.href) {
  const [, start, route = "", query = ""] = /^([^#]*)(?:(#!?\/[^?#]+)(?:\?([^#]*))?)?/.exec(address) ?? [];
  // A route has no fragment of its own, so sites name a place on its page by a parameter.
  const parameters = query.split("&").filter((pair) => pair && !namesAnElement(pair));
  return start + route + (parameters.length ? `?${parameters.join("&")}` : "");
}

/** @param {string} pair */
const namesAnElement = (pair) =>
  [...new URLSearchParams(pair).values()].some((id) => /\D/.test(id) && document.getElementById(id));
