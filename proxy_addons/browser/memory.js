// The little that must outlive a page, in the tab's sessionStorage. The site can read that and `proteus forget` cannot
// reach it, so it never holds a report, an address or anything from which one could be told.
// The first use of storage waits for another process, so it is put off until after the paint wherever it can be.

import { afterPaint } from "./dom.js";
import { canTellPrivate } from "./private.js";
import { isRestored } from "./served.js";

const PRIVATE = "proteus:private";
const BUCKETS = 251;

/**
 * A page may not be allowed any storage, and storage may be full.
 * @template Result
 * @param {() => Result} use
 */
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** Proteus 0.1 kept reports and paths under names that start like this. */
export function clearOldItems() {
  ifAllowed(() => {
    localStorage.removeItem("proteus reports");
    for (const name of Object.keys(sessionStorage)) {
      if (name === "proteus tap" || name.startsWith("proteus /")) sessionStorage.removeItem(name);
    }
  });
}

export const wasFoundPrivate = () => canTellPrivate && !!ifAllowed(() => sessionStorage.getItem(PRIVATE));

/** @param {boolean} isPrivate */
export function notePrivate(isPrivate) {
  if (!canTellPrivate) return;
  ifAllowed(() => (isPrivate ? sessionStorage.setItem(PRIVATE, "1") : sessionStorage.removeItem(PRIVATE)));
}

/**
 * The name under which this history entry's opened folds are kept. The Navigation API gives each entry a random key.
 * Without it, the address picks one of a few buckets, each shared by countless addresses: a ticket would not do, since
 * Back may fetch the page anew, and `history.state` is the site's.
 */
function entryName() {
  let bucket = 0;
  for (const letter of location.href.replace(/#(?![!/]).*/, ""))
    bucket = (bucket * 33 + letter.charCodeAt(0)) % BUCKETS;
  return `proteus:opened:${navigation?.currentEntry?.key ?? bucket}`;
}

/** @type {Map<string, Set<string>>} */
const entries = new Map();

// Going Back restores the scroll position, which is right only if the same folds are open. Other loads start afresh.
if (!isRestored) {
  const [name, fresh] = [entryName(), new Set()];
  entries.set(name, fresh);
  afterPaint(() => fresh.size || ifAllowed(() => sessionStorage.removeItem(name)));
}

function opened() {
  const name = entryName();
  const known = entries.get(name) ?? new Set(ifAllowed(() => sessionStorage.getItem(name)?.split(" ")));
  entries.set(name, known);
  return known;
}

/** @param {string} what A fold's key, "put-back:" and a move's key, or "original" for the whole page. */
export const wasOpened = (what) => opened().has(what);

/** @param {string} what */
export function noteOpened(what) {
  const text = [...opened().add(what)].join(" ");
  ifAllowed(() => sessionStorage.setItem(entryName(), text));
}
