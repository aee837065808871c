// Sends reports. The rules that this file keeps:
//
// - They go to the proxy's own host, so nothing reaches the site even after the phone has left the proxy.
// - Each holds this load's totals so far, and numbers its events, so that sending one again changes nothing.
// - Nothing but a retraction goes before `allowReports`.
// - What could not be sent waits in this page's memory and nowhere else.

import { toJson } from "./builtins.js";
import { on } from "./dom.js";
import { isRestored, served } from "./served.js";

const BATCH_MS = 30000;
const BATCH_EVENTS = 50;
// Both the proxy and a request that outlives its page take 64 KiB.
const LARGEST_REPORT = 60000;

/** @typedef {{measurements?: Measurements, layout?: Layout}} Sensed */

// Taken before the site's scripts can wrap it.
const send = fetch.bind(self);
const load = Math.ceil(Math.random() * 1e9);

/** @type {{happening: Happening, number: number, time: number}[]} */
let unconfirmed = [];
/** @type {(() => Sensed) | undefined} */
let measure;
let eventsSoFar = 0;
let sequence = 0;
let unsentMeasures = 0;
let batchTimer = 0;
let layouts = { hasSent: false };
let hasFailed = false;
let { ticket, url } = served;
/** @type {Promise<unknown>} */
let lastSending = Promise.resolve();
let hasUnsentEvent = false;

/** @param {() => Sensed} sensed */
export function allowReports(sensed) {
  measure = sensed;
  on(self, "online", () => hasFailed && flush());
  // After the sensor, whose last report takes the events along.
  on(self, "pagehide", () => hasUnsentEvent && flush(), { capture: false });
  if (unconfirmed.length) flush();
}

/**
 * An event goes at once, since the next page may depend on it. Returns its number.
 * @param {Happening} happening
 */
export function report(happening) {
  note(happening);
  flush();
  return eventsSoFar;
}

/** A connection takes three round trips to open, which can pass while the page is still being drawn. */
export function connect() {
  send(`${served.to}/check`, { mode: "no-cors", credentials: "omit" }).catch(() => {});
}

/** Resolves when the proxy has taken the last report, or cannot be reached. */
export const delivered = () => lastSending;

/** What a request says to show that it is this page view's. */
export const credentials = () => ({ ticket: ticket ?? "", url: url ?? "", load: String(load) });

/**
 * From here on, reports are of another page view.
 * @param {Served} view
 */
export function useTicket(view) {
  if (view.url !== url) unconfirmed = [];
  ({ ticket, url } = view);
}

/**
 * An event that can wait for the next report, which leaving the page sends.
 * @param {Happening} happening
 */
export function reportWithNext(happening) {
  note(happening);
  hasUnsentEvent = true;
  noteMeasured(0);
}

/**
 * Says that the visit which the proxy counted was none.
 * @param {"frame" | "private" | "unseen"} reason
 */
export function retract(reason) {
  unconfirmed = [];
  note({ type: "retracted", reason });
  post({});
}

/**
 * Notes that something has been measured, so that a report follows.
 * @param {number} events Small things count as a part of an event.
 */
export function noteMeasured(events) {
  unsentMeasures += events;
  if (unsentMeasures >= BATCH_EVENTS) {
    unsentMeasures = 0;
    clearTimeout(batchTimer);
    batchTimer = setTimeout(flush);
  }
  batchTimer ||= setTimeout(flush, BATCH_MS);
}

/** The next report has the layout of another set of blocks. */
export function forgetLayout() {
  layouts = { hasSent: false };
}

export function flush() {
  if (!measure) return;
  const { measurements, layout } = measure();
  clearTimeout(batchTimer);
  batchTimer = unsentMeasures = 0;
  post({ measurements, layout: layouts.hasSent ? undefined : layout });
}

/** @param {Happening} happening */
function note(happening) {
  unconfirmed = [...unconfirmed, { happening, number: ++eventsSoFar, time: Date.now() }].slice(-BATCH_EVENTS);
}

/** @param {Sensed} sensed */
function post(sensed) {
  if (!ticket) return;
  hasUnsentEvent = false;
  const sent = unconfirmed;
  const layoutsThen = layouts;
  const events = sent.map(({ happening, number, time }) => ({
    ...happening,
    number,
    age: Math.max(Date.now() - time, 0) / 1000,
  }));
  const body = withinLimit({ ticket, url, load, isRestored, sequence: ++sequence, events, ...sensed });
  lastSending = send(`${served.to}/report`, {
    method: "POST",
    body,
    keepalive: true,
    mode: "no-cors",
    credentials: "omit",
  }).then(
    () => {
      unconfirmed = unconfirmed.filter((event) => !sent.includes(event));
      layoutsThen.hasSent ||= !!sensed.layout;
      hasFailed = false;
    },
    () => {
      hasFailed = true;
    },
  );
}

/**
 * The report as JSON. If that is too large, the blocks that were in view most briefly are left out.
 * @param {Sensed & Record<string, unknown>} whole
 */
function withinLimit(whole) {
  let body = toJson(whole);
  if (body.length <= LARGEST_REPORT || !whole.measurements) return body;
  const { blocks } = whole.measurements;
  /** @param {string} key */
  const seconds = (key) => blocks[key].indicators.visibility_seconds ?? 0;
  const briefestFirst = Object.keys(blocks).sort((a, b) => seconds(a) - seconds(b));
  while (body.length > LARGEST_REPORT && briefestFirst.length) {
    for (const key of briefestFirst.splice(0, 25)) delete blocks[key];
    body = toJson(whole);
  }
  return body;
}
