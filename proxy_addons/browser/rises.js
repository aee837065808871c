// A section that rises is moved where that is safe, and otherwise gets a jump link.

import { windowHeight } from "./builtins.js";
import { adoptStyle, box, isLoading, isParsed, isShown, on, parentOf } from "./dom.js";
import { nodesOf } from "./marks.js";
import { noteOpened, wasOpened } from "./memory.js";
import { freePseudoElement, markMoved } from "./moved.js";
import { canReorder, holdsStrays, keepOrder } from "./offsets.js";
import { report } from "./reports.js";
import { depthOf } from "./scrolling.js";

// How long a place in view is kept blank for a section that is still being parsed.
const BLANK_MS = 500;
const BLANK = "data-proteus-blank";

/**
 * @param {Rise[]} planned
 * @param {boolean} isLate
 * @param {AbortSignal} signal
 */
export function startRises(planned, isLate, signal) {
  /** @type {Set<Rise>} */
  const jumps = new Set();
  /** @type {Map<Rise, {parent: Element, undo: () => void}>} */
  const moved = new Map();
  /** @type {Map<Element, ReturnType<typeof keepOrder>>} */
  const orders = new Map();
  /** @type {Map<Rise, () => void>} What ends each blank. */
  const blanks = new Map();
  /** @type {Set<Rise>} */
  const tooLate = new Set();
  let unsettled = planned;

  /**
   * Returns whether the move was made.
   * @param {Rise} rise
   * @param {HTMLElement[]} nodes
   * @param {HTMLElement} target
   */
  function move(rise, nodes, target, mayBeSeen = !isLate) {
    const parent = parentOf(target);
    const first = nodes.find(isShown);
    if (!first || first.parentNode !== parent || !canReorder(parent) || !freePseudoElement(first)) return false;
    const [from, to] = [box(target).top, box(first).top];
    const passed = /** @type {HTMLElement[]} */ ([...parent.children]).filter(
      (child) => isShown(child) && box(child).top >= from && box(child).top < to,
    );
    const isOffScreen = from >= windowHeight() || Math.max(...nodes.map((node) => box(node).bottom)) <= 0;
    if (!passed.length || !(mayBeSeen || isOffScreen) || holdsStrays([...nodes, ...passed])) return false;

    const order = orders.get(parent) ?? keepOrder(parent, adoptStyle(signal), () => giveUp(parent), signal);
    orders.set(parent, order);
    const made = { nodes, passed: new Set(passed) };
    if (!order.add(made)) {
      order.remove(made);
      return false;
    }
    const unmark = markMoved(first, () => putBack(rise.key));
    const undo = () => {
      moved.delete(rise);
      unmark();
      order.remove(made);
    };
    moved.set(rise, { parent, undo });
    return true;
  }

  /** @param {Element} refused */
  function giveUp(refused) {
    for (const [rise, { parent, undo }] of moved) {
      if (parent !== refused) continue;
      undo();
      offerJump(rise);
    }
  }

  /** @param {string} key */
  function putBack(key) {
    for (const [rise, { undo }] of moved) {
      if (rise.key !== key) continue;
      undo();
      jumps.delete(rise);
      noteOpened(`put-back:${key}`);
      report({ type: "putBack", key });
    }
  }

  /** @param {Rise} rise */
  function offerJump(rise) {
    const [first] = nodesOf(rise.key);
    if (!first || depthOf(first) <= windowHeight() * (moved.has(rise) ? 1.7 : 1)) return;
    jumps.add(rise);
    if (first.id) return;
    first.id = rise.anchor;
    on(signal, "abort", () => first.id === rise.anchor && first.removeAttribute("id"));
  }

  /**
   * Returns whether the rise is settled.
   * @param {Rise} rise
   */
  function raise(rise) {
    if (wasOpened(`put-back:${rise.key}`)) return true;
    const nodes = nodesOf(rise.key);
    const [target] = tooLate.has(rise) ? [] : nodesOf(rise.before);
    if (!nodes.length || !isParsed(parentOf(nodes[0]))) {
      // Once the visitor has seen the place that the section would take, a move would make the page jump.
      // So that place is kept blank for a moment, while the parser catches up.
      if (target && !isLate && !blanks.has(rise) && box(target).top < windowHeight()) {
        blanks.set(
          rise,
          blank(parentOf(target), () => tooLate.add(rise)),
        );
      }
      return false;
    }
    blanks.get(rise)?.();
    if (!nodes.some(isShown)) return true;
    if (target) move(rise, nodes, target);
    offerJump(rise);
    return true;
  }

  on(signal, "abort", () => {
    for (const end of blanks.values()) end();
    for (const { undo } of moved.values()) undo();
    jumps.clear();
  });
  return {
    jumps: () => [...jumps],
    moves: () => [...moved.keys()],
    /** @type {Edits["setRise"]} */
    set(key, rise) {
      for (const [old, { undo }] of moved) if (old.key === key) undo();
      for (const old of jumps) if (old.key === key) jumps.delete(old);
      if (!rise || signal.aborted) return;
      const [target] = nodesOf(rise.before);
      if (target) move(rise, nodesOf(key), target, true);
      offerJump(rise);
    },
    lateSteps: () => planned.map((rise) => () => raise(rise)),
    advance() {
      unsettled = unsettled.filter((rise) => !raise(rise));
      // A section that never came must not leave its place blank.
      if (!isLoading()) for (const end of blanks.values()) end();
    },
  };
}

/**
 * Hides an element for a moment. Returns what ends that early.
 * @param {HTMLElement} element
 * @param {() => void} onExpiry
 */
function blank(element, onExpiry) {
  const timer = setTimeout(() => {
    end();
    onExpiry();
  }, BLANK_MS);
  function end() {
    clearTimeout(timer);
    element.removeAttribute(BLANK);
  }
  element.setAttribute(BLANK, "");
  return end;
}
