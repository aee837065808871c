// The script for a phone.

import { apply } from "./apply.js";
import { bridge, noteFolds, release } from "./bridge.js";
import { startDock } from "./dock.js";
import { on, ownerOptsOut } from "./dom.js";
import { wasOpened } from "./memory.js";
import { showsSecretField } from "./secrets.js";
import { pageAddress, served } from "./served.js";
import { start } from "./start.js";

/** @type {Edits | undefined} */
let inForce;
let bare = new AbortController();
const firstAddress = pageAddress();

/**
 * A page that gets no edits still gets the handle, until another view begins.
 * @param {Served} view
 */
function offerHandle(view) {
  bare.abort();
  bare = new AbortController();
  if (ownerOptsOut()) return;
  startDock({ ...view, offers: false }, undefined, bare.signal);
}

start({
  edit(view, signal, mark) {
    bare.abort();
    const closed = release();
    mark?.();
    const edits = apply(view, { isLate: !!mark, closed });
    inForce = edits;
    on(signal, "abort", edits.revert);
    if (wasOpened("original")) edits.revert();
    edits.settled.then(noteFolds);
    startDock(view, edits, signal);
    on(signal, "abort", () => showsSecretField() && offerHandle(view));
  },
  hasEdits: () => !!(inForce?.folds().length || inForce?.moves().length),
  bridge(end) {
    bridge(end);
    bare.abort();
  },
  release() {
    release();
    if (!inForce && pageAddress() === firstAddress) offerHandle(served);
  },
});
