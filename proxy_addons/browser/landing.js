// Ends a tap on an offer where it was meant to end: at a block, a paragraph or some items, or beyond a list's link.

import { windowHeight } from "./builtins.js";
import { all, box, FOLD, isShown, on, whenParsed } from "./dom.js";
import { blockNodes } from "./marks.js";
import { findParagraph } from "./paragraphs.js";
import { scrollAround } from "./scrolling.js";

// Below any bar that the site keeps at the top.
const LANDING_LINE = 0.15;
// Pictures and late edits may shift the page this long after it has been parsed.
const SETTLING_MS = [100, 400, 1200];
const MARKED = { backgroundColor: "#f2a90033", boxShadow: "0 0 0 4px #f2a90033" };

/**
 * @param {Landing} landing
 * @param {AbortSignal} signal Takes the marks away.
 */
export function land(landing, signal) {
  // The list takes no place in the tab's history, so Back returns to where the tap was made.
  if (landing.follow) return location.replace(landing.follow);
  let isLeftAlone = true;
  for (const type of ["pointerdown", "wheel", "keydown"]) on(self, type, () => (isLeftAlone = false), { signal });
  whenParsed(() => {
    const targets = signal.aborted ? [] : targetsOf(landing);
    for (const target of targets) {
      // An animation marks an element without touching it. Items stay marked, and a place only shows itself.
      const mark = landing.items
        ? target.animate([MARKED, MARKED], { fill: "forwards" })
        : target.animate([MARKED, {}], { duration: 1500, easing: "ease-in" });
      on(signal, "abort", () => mark.cancel());
    }
    const show = () => isLeftAlone && !signal.aborted && targets.length && bringUp(targets[0]);
    show();
    for (const milliseconds of SETTLING_MS) setTimeout(show, milliseconds);
  });
}

/** @param {Landing} landing */
function targetsOf({ key, paragraph, items }) {
  const blocks = blockNodes();
  /** @type {(HTMLElement | undefined)[]} */
  const found = items?.map(([block, href, opening]) =>
    findItem(blocks.get(block) ?? [document.body], href, opening),
  ) ?? [paragraph ? findParagraph(paragraph) : blocks.get(key ?? "")?.[0]];
  return found.filter((target) => target !== undefined);
}

/** @type {(nodes: HTMLElement[], href: string, opening: string) => HTMLElement | undefined} */
function findItem(nodes, href, opening) {
  const inside = href ? `[href="${CSS.escape(href)}"]` : ":not(script,style)";
  const candidates = nodes.flatMap((node) => [...(node.matches(inside) ? [node] : []), ...all(inside, node)]);
  if (href) return candidates.filter(isShown).sort((a, b) => b.textContent.length - a.textContent.length)[0];
  const words = opening.replace(/\s/g, "");
  const holders = candidates.filter((one) => one.textContent.replace(/\s/g, "").includes(words));
  // The innermost of the first that has the words.
  return holders.findLast((one) => holders[0].contains(one) && isShown(one));
}

/** @param {HTMLElement} target */
function bringUp(target) {
  // Focus opens a fold, as it does for the keyboard.
  if (target.closest(`[${FOLD}]`)) target.dispatchEvent(new FocusEvent("focusin"));
  const distance = box(target).top - LANDING_LINE * windowHeight();
  if (Math.abs(distance) > 2) scrollAround(target, distance);
}
