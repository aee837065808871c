// A document's life, from the moment that the script runs in its head: one page view after another.

import { isSupported } from "./builtins.js";
import { afterPaint, isLoading, whenParsed } from "./dom.js";
import { watchExits } from "./exits.js";
import { watchGestures } from "./gestures.js";
import { land } from "./landing.js";
import { clearOldItems, notePrivate, wasFoundPrivate } from "./memory.js";
import { isPrivateWindow } from "./private.js";
import { allowReports, connect, delivered, retract, useTicket } from "./reports.js";
import { followRoutes } from "./routes.js";
import { showsSecretField, watchSecrets } from "./secrets.js";
import { discardMeasures, sensed, startSensor } from "./sensor.js";
import { isRestored, pageAddress, served } from "./served.js";
import { askForPlan } from "./snapshot.js";
import { followShowings, reportRoute } from "./views.js";

// A page that is still arriving after this long is planned as far as it has come.
const SLOW_STREAM_MS = 1500;
// A page with less text than this is a shell, which a script is about to fill.
const SHELL_CHARS = 200;

/**
 * What a phone adds to a page view.
 * @typedef {object} Editor
 * @property {(view: Served & Plan, signal: AbortSignal, mark?: () => void) => void} edit Until the signal. A plan
 *   that comes late brings a function that names its blocks on the page.
 * @property {() => boolean} hasEdits Whether the page's layout is changed.
 * @property {(end: () => void) => void} bridge Ends the view, but keeps what folds it can closed meanwhile.
 * @property {() => void} release Opens those.
 */

/** The page view in force, and the request for the next plan. */
let view = new AbortController();
let asking = new AbortController();
// The page on show, and the number of the event that reported it. That is zero if the ticket is this page's.
let visit = { number: 0, url: "" };
// False until the window has been found not to be private.
let mayReport = false;
let windowTested = Promise.resolve();
const firstRoot = document.documentElement;

/** @param {Editor} [editor] */
export function start(editor) {
  afterPaint(clearOldItems);
  // Over plain HTTP, a frame's request looks like a page's.
  if (served.maybeFrame && top !== self) return retract("frame");
  // The test takes a few milliseconds, but what it found on the tab's last page is known before anything is painted.
  const wasPrivate = wasFoundPrivate();
  if (!served.needsSnapshot) begin(/** @type {Served & Plan} */ (served), editor);
  if (!isSupported) return;
  if (wasPrivate) withdraw();
  else followShowings();
  watchExits();
  windowTested = isPrivateWindow().then((isPrivate) => {
    notePrivate(isPrivate);
    if (wasPrivate) return;
    if (isPrivate) withdraw();
    else if (served.ticket) startReports(editor);
  });
  // A route may be followed before the test has ended. A page that `proteus personalize` wrote has no proxy behind it.
  if (served.ticket && !wasPrivate) whenParsed(() => followPages(editor));
}

/** @param {Editor | undefined} editor */
function startReports(editor) {
  mayReport = true;
  allowReports(sensed);
  if (editor && (served.chars ?? 0) < SHELL_CHARS) connect();
  startSensor(served.blocks ?? [], view.signal);
  watchGestures();
  if (served.needsSnapshot) setTimeout(() => isLoading() && document.body && plan(editor), SLOW_STREAM_MS);
}

function withdraw() {
  view.abort();
  retract("private");
}

/**
 * @param {Served & Plan} page
 * @param {Editor | undefined} editor
 * @param {() => void} [mark]
 */
function begin(page, editor, mark) {
  const own = new AbortController();
  view = own;
  if (editor) editor.edit(page, own.signal, mark);
  else mark?.();
  if (!isSupported) return;
  // Back may bring the page from a cache, with a landing that has been made.
  if (page.landing && (mark || !isRestored)) land(page.landing, own.signal);
  watchSecrets(() => {
    discardMeasures();
    own.abort();
  }, own.signal);
  if (mayReport) startSensor(page.blocks ?? [], own.signal);
}

/** @param {Editor | undefined} editor */
function followPages(editor) {
  // The proxy never sees the route that a document is loaded at.
  const isRouted = pageAddress().includes("#");
  if (isRouted) visit = { number: reportRoute(pageAddress()), url: pageAddress() };
  followRoutes(
    {
      onVisit(url, previous, isReturn) {
        visit = { number: reportRoute(url, isReturn ? url : previous), url };
      },
      onSwap() {
        asking.abort();
        if (editor) editor.bridge(() => view.abort());
        else view.abort();
      },
      onSettled: () => plan(editor),
      // A fresh plan would first undo the edits in force, in plain sight.
      onGrown: () => editor?.hasEdits() || plan(editor),
    },
    served.chars ?? Number.POSITIVE_INFINITY,
  );
  if (served.needsSnapshot && editor?.hasEdits()) editor.bridge(() => view.abort());
  // The site may have written its document anew before routes were followed.
  if (isRouted || served.needsSnapshot || document.documentElement !== firstRoot) plan(editor);
}

/**
 * Plans the page from a snapshot, and begins its view anew.
 * @param {Editor | undefined} editor
 */
async function plan(editor) {
  asking.abort();
  asking = new AbortController();
  const { signal } = asking;
  await windowTested;
  if (!mayReport) return;
  // The proxy must have heard of the visit, since the plan depends on the way here.
  await delivered();
  if (signal.aborted) return;
  const page = showsSecretField() ? undefined : await askForPlan(visit, signal);
  if (signal.aborted) return;
  if (!page) return editor?.release();
  view.abort();
  useTicket(page);
  visit = { number: 0, url: "" };
  begin(page, editor, page.mark);
}
