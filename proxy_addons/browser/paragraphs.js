// The paragraph that is being read, in a form that finds it again in another layout. No text leaves this file: a
// paragraph's `mark` is 16 bits of a hash of its first letters, which countless texts share.

import { windowHeight } from "./builtins.js";
import { all, box, closest, debounced, on } from "./dom.js";
import { depth } from "./scrolling.js";

const BLOCKS = "p,li,dd,pre,blockquote";
const ASIDE = "nav,aside,footer,header,[role=navigation],[data-proteus-ui]";
const LEAST_CHARS = 60;
// A text this long is worth going on with, until less than this is left of it.
const LONG_CHARS = 3000;
const LAST_CHARS = 500;
const MOST_BLOCKS = 4000;
// The visitor is taken to be reading this far down the window.
const READING_LINE = 0.2;
const STILL_MS = 300;

/** @typedef {{paragraph?: Paragraph, isFinished?: boolean}} Progress */

/** @type {Progress} */
let progress = {};
let isStale = false;

/** @param {AbortSignal} signal */
export function watchReading(signal) {
  [progress, isStale] = [{}, false];
  const lookSoon = debounced(STILL_MS, () => signal.aborted || readingProgress());
  const onScroll = () => {
    isStale = true;
    lookSoon();
  };
  on(self, "scroll", onScroll, { signal });
}

/** Nothing until more than a screen of a long text has been scrolled past. Its end, once seen, stays seen. */
export function readingProgress() {
  if (isStale && !progress.isFinished && depth().scrolled > windowHeight()) progress = look() ?? progress;
  isStale = false;
  return progress;
}

/** @returns {Progress | undefined} */
function look() {
  const texts = paragraphs();
  const place = placeOfReading(texts.map(({ element }) => element));
  const here = texts.at(place);
  // Comments and teasers after an article are not a part of it.
  const article = here?.element.closest("article");
  const inArticle = texts.filter(({ element }) => article?.contains(element));
  const text = charsOf(inArticle) >= LONG_CHARS ? inArticle : texts;
  if (!here || charsOf(text) < LONG_CHARS) return undefined;
  if (charsOf(text.filter(({ element }) => box(element).top > windowHeight())) < LAST_CHARS)
    return { isFinished: true };
  const nth = texts.slice(0, place).filter(({ mark }) => mark === here.mark).length;
  return { paragraph: { mark: here.mark, nth, share: charsOf(text.slice(0, text.indexOf(here))) / charsOf(text) } };
}

/**
 * The paragraph at the reading line, unless it is all but read: a long one may fill several screens on a phone.
 * @param {HTMLElement[]} elements
 */
function placeOfReading(elements) {
  const line = READING_LINE * windowHeight();
  const place = elements.findIndex((element) => box(element).bottom > line);
  if (place < 0 || place === elements.length - 1) return place;
  const [read, left] = [line - box(elements[place]).top, box(elements[place]).bottom - line];
  return left < Math.min(read, line) ? place + 1 : place;
}

/**
 * If the site has changed that paragraph, the one that lies about as far into the text.
 * @param {Paragraph} wanted
 */
export function findParagraph({ mark, nth, share }) {
  const texts = paragraphs();
  const same = texts.filter((one) => one.mark === mark);
  return (same[nth] ?? same.at(-1) ?? texts[Math.floor(share * texts.length)])?.element;
}

/** The page's prose, in order. */
function paragraphs() {
  return all(BLOCKS)
    .slice(0, MOST_BLOCKS)
    .flatMap((element) => {
      if (element.querySelector(BLOCKS) || closest(element, ASIDE)) return [];
      const { length } = element.textContent.trim();
      const isProse = length >= LEAST_CHARS && 2 * (element.querySelector("a")?.textContent.length ?? 0) < length;
      return isProse && box(element).height ? [{ element, chars: length, mark: markOf(element) }] : [];
    });
}

/** @param {Element} element */
function markOf(element) {
  let hash = 0;
  for (const letter of element.textContent.slice(0, 400).replace(/\s/g, "").slice(0, LEAST_CHARS)) {
    hash = (hash * 31 + (letter.codePointAt(0) ?? 0)) % 65521;
  }
  return hash;
}

/** @param {{chars: number}[]} texts */
function charsOf(texts) {
  let sum = 0;
  for (const { chars } of texts) sum += chars;
  return sum;
}
