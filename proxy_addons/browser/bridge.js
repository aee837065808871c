// Keeps folds closed across a change of page. A menu that is the same on the next page would otherwise spring open,
// and could not be folded again while it is on the screen.

import { apply } from "./apply.js";
import { all, closedFolds, FOLD } from "./dom.js";
import { markBlocks } from "./marks.js";

/** @type {{element: HTMLElement, label: string, text: string | null}[]} */
let known = [];
/** @type {Edits | undefined} */
let bridging;

/** Notes the folds in force, before their page changes. */
export function noteFolds() {
  known = closedFolds().map((element) => ({
    element,
    label: element.getAttribute(FOLD) ?? "",
    text: element.textContent,
  }));
}

/**
 * Folds again whatever is still on the page, or has been drawn anew, with the same text.
 * @param {() => void} end Ends the page view, which opens every fold.
 */
export function bridge(end) {
  const unopened = known.filter(({ element }) => element.hasAttribute(FOLD));
  const lasting = unopened.flatMap(({ element, label, text }) => {
    const alike = element.isConnected ? [element] : all(CSS.escape(element.localName));
    const same = alike.find(
      (one) => one.id === element.id && one.className === element.className && one.textContent === text,
    );
    return same ? [{ element: same, label }] : [];
  });
  end();
  release();
  if (!lasting.length) return;
  const folds = lasting.map(({ label }, place) => ({ key: `bridged-${place}`, label }));
  markBlocks(
    folds.map(({ key }, place) => ({ key, first: place, last: place, target: place })),
    lasting.map(({ element }) => element),
  );
  bridging = apply(/** @type {Plan} */ ({ folds, rises: /** @type {Rise[]} */ ([]) }));
}

/** Opens those folds, and returns their elements. */
export function release() {
  const closed = bridging ? closedFolds() : [];
  bridging?.revert();
  bridging = undefined;
  return closed;
}
