// The viewport tag that gives a page the width of the screen, and takes it back.

import { all, box, viewport } from "./dom.js";

// What phones assume of a page that has no viewport tag.
export const DESKTOP_WIDTH = 980;

/** The last tag counts. */
const siteViewport = () => all("meta[name=viewport i]:not([data-proteus-ui])").at(-1)?.getAttribute("content") ?? "";

/** personalizer/page/viewport.py tells this in the same way. */
export function isMadeForPhones() {
  const [, width] = /(?:^|[\s,;])width\s*=\s*([\w-]+)/i.exec(siteViewport()) ?? [];
  return width ? !(Number.parseInt(width, 10) >= 600) : /initial-scale\s*=\s*[1-9]/i.test(siteViewport());
}

/** @type {HTMLMetaElement | undefined} */
let tag;

/** @param {string} content */
function setViewport(content) {
  tag ??= Object.assign(document.createElement("meta"), { name: "viewport" });
  tag.dataset.proteusUi = "viewport";
  if (tag.content !== content) tag.content = content;
  // React 18 fails on a node that it did not render, unless that node comes last in the head.
  if (!tag.isConnected) document.head.append(tag);
}

/** Removing our tag would not undo it. */
export function restoreViewport() {
  if (!tag) return;
  if (!isMadeForPhones()) {
    // A browser zooms out only when it has laid the page out with a new initial scale.
    const { width, scale } = viewport();
    setViewport(`width=${DESKTOP_WIDTH}, initial-scale=${(width * scale) / DESKTOP_WIDTH}`);
    box(document.documentElement);
  }
  setViewport(siteViewport() || `width=${DESKTOP_WIDTH}`);
}

export const fitViewport = () => setViewport("width=device-width, initial-scale=1");

/** A site that draws its head anew drops our tag. */
export const hasLostTag = () => !tag?.isConnected;
