// The page's half of the dock: the handle, and the place for the frame. The rules that this file keeps:
//
// - Nothing here knows another page's address or name, until the visitor taps it in the frame.
// - No choice is made here. The frame stores it, and then says what to do to the page.
// - The frame is loaded only for an offer or a tap, shown only once it has answered, and never given another address.
// - The dock outlives its page view only if the next begins at once, as when a page that has grown is planned again.
// - The one element that is added comes last in the body, after parsing, where no framework minds it.

import { apply, reflow } from "./apply.js";
import { isSupported } from "./builtins.js";
import DOCK_STYLE from "./dock.css";
import FRAME_HASH from "./dock_frame.js.hash";
import { findPlace, followScreen, hasRoomAtEnd, ROW_HEIGHT } from "./dock_room.js";
import ROW_STYLE from "./dock_row.css";
import { drawOffers, make } from "./dock_row.js";
import { watchPage, watchVisitor } from "./dock_watch.js";
import { adoptStyle, afterPaint, all, closest, currentUrl, on, viewport, whenParsed } from "./dom.js";
import { land } from "./landing.js";
import { blockNodes, nodesOf } from "./marks.js";
import { noteOpened, wasOpened } from "./memory.js";
import { report } from "./reports.js";
import { showsSecretField } from "./secrets.js";

const HOST = "proteus-dock";
const ICON = "M7 9q3.5-3 7 0t7 0M7 15h14M7 20h8";
// A frame that is silent this long may have been blocked, or the phone may have left the proxy.
const PATIENCE_MS = 4000;
const END_ROOM = `@media screen{:root::after{content:"";display:block;clear:both;height:${ROW_HEIGHT}px}}`;

/** @type {((event: MessageEvent) => void) | undefined} */
let onMessage;
// Before the site's scripts can listen, so that they never hear the frame.
on(self, "message", (event) => onMessage?.(event));
/** @type {((view: DockView, edits: Edits | undefined, signal: AbortSignal) => void) | undefined} */
let changeView;

/**
 * Shows the dock for one page view, until the signal.
 * @param {DockView} view
 * @param {Edits | undefined} applied
 * @param {AbortSignal} signal
 */
export function startDock(view, applied, signal) {
  if (changeView) return changeView(view, applied, signal);
  const run = () => signal.aborted || !document.body || runDock(view, applied, signal);
  // Loading a frame and looking for room would hold up a paint. Only offers are worth that, and never the first paint.
  const isDue = () => view.offers && performance.getEntriesByType("paint").length > 0;
  if (isSupported) whenParsed(() => (isDue() ? run() : afterPaint(run)));
}

/** @type {(view: DockView, edits: Edits | undefined, signal: AbortSignal) => void} */
function runDock(view, edits, viewSignal) {
  const life = new AbortController();
  const { signal } = life;
  const { host, dock, row, strip, original, handle } = build();
  const reserveEnd = adoptStyle(signal);
  const mood = watchVisitor(() => show(), signal);
  /** @type {DockMode} */
  let mode = "row";
  /** @type {DockMode | undefined} */
  let awaitedMode;
  /** @type {HTMLIFrameElement | undefined} */
  let frame;
  /** @type {Animation[]} */
  let outlines = [];
  let isLoaded = false;
  let isReady = false;
  let isOverdue = false;
  let frameHasOffers = false;
  let hasHandle = view.handle !== false;
  // Without the frame, the row holds the one control that needs no proxy.
  let showsFallback = false;
  // A sandbox without an origin can be named in no frame's policy.
  const canAsk = !!view.ticket && self.origin !== "null";

  const isOriginal = () => wasOpened("original");
  /** @type {() => Offer[]} */
  const jumps = () =>
    (edits?.jumps() ?? []).map(({ key, label, anchor }) => {
      return { kind: "jump", key, label, href: `${currentUrl()}#${nodesOf(key)[0]?.id || anchor}` };
    });
  /** @param {ToFrame} message */
  const tell = (message) => isReady && frame?.contentWindow?.postMessage(message, "*");

  function tellView() {
    const { ticket = "", url = "", sealed } = view;
    const isContinued = !!view.landing?.paragraph;
    if (isLoaded) frame?.contentWindow?.postMessage({ type: "view", ticket, url, sealed, isContinued }, "*");
  }

  function tellState() {
    const edited = edits ? [...edits.folds(), ...edits.moves(), ...edits.jumps()].map(({ key }) => key) : [];
    const asksForSecret = mode === "sheet" && showsSecretField();
    tell({
      type: "state",
      mode,
      dir: dock.dir,
      jumps: jumps(),
      edited,
      isOriginal: isOriginal(),
      asksForSecret,
      isReflowed: reflow.isInForce?.(),
    });
  }

  function show() {
    if (signal.aborted || !document.body) return;
    if (!host.isConnected) mount();
    if (!frame && view.offers && canAsk && !isOriginal()) loadFrame();
    const ownOffers = isOriginal() ? [] : [...(view.shortcuts ?? []), ...jumps()];
    const usesFrame = isReady && !!view.offers && frameHasOffers && !isOriginal() && !showsFallback;
    // The row comes once and whole, so that no link moves from under a finger.
    const isAwaited = !!(frame && view.offers) && !isReady && !isOverdue;
    const hasRow = usesFrame || showsFallback || (ownOffers.length > 0 && !isAwaited);
    drawOffers(strip, ownOffers);
    strip.hidden = usesFrame || showsFallback;
    original.hidden = !showsFallback;
    frame?.classList.toggle("idle", !usesFrame);
    if (hasRow && hasRoomAtEnd()) reserveEnd(END_ROOM);

    followScreen(dock);
    if (mode !== "row") {
      dock.className = `dock ${mode}`;
      return dock.style.removeProperty("--lift");
    }
    const wantsRow = hasRow && (showsFallback || !mood.isTucked);
    const isWanted = !mood.isTyping && (wantsRow || hasHandle);
    dock.className = "dock";
    const [foot, side] = ["paddingBottom", "paddingLeft"].map((name) =>
      Number.parseFloat(Reflect.get(getComputedStyle(row), name)),
    );
    const place = isWanted ? findPlace(host, { wantsRow, isRightToLeft: dock.dir === "rtl", foot, side }) : undefined;
    if (!place || (place.form === "handle" && !hasHandle)) return;
    dock.className = `dock ${place.form}${place.lift ? " lifted" : ""}${place.isAcross ? " across" : ""}`;
    dock.style.setProperty("--lift", `${place.lift}px`);
  }

  /** A frame that has left the document is empty when it comes back, so a new one takes its place. */
  function mount() {
    frame?.remove();
    [frame, isReady, mode] = [undefined, false, "row"];
    // A site that keeps a copy of its body for Back has copied the element too, without its shadow root.
    for (const copy of all(HOST)) copy.remove();
    dock.dir = getComputedStyle(document.body).direction;
    document.body.append(host);
    dock.showPopover?.();
  }

  function loadFrame() {
    const { origin } = new URL(view.url ?? "");
    const src = `${view.to}/dock/frame?${new URLSearchParams({ origin, hash: FRAME_HASH })}`;
    const loading = /** @type {HTMLIFrameElement} */ (
      make("iframe", "frame", { src, title: "Proteus", class: "idle" })
    );
    frame?.remove();
    [frame, isLoaded, isOverdue] = [loading, false, false];
    row.prepend(loading);
    setTimeout(() => {
      if (frame !== loading || isReady) return;
      [isOverdue, showsFallback] = [true, !!awaitedMode];
      show();
    }, PATIENCE_MS);
  }

  /** @param {DockMode} next */
  function setMode(next, isByKey = false) {
    mode = next;
    outline("");
    show();
    tellState();
    if (next === "sheet") frame?.focus();
    else if (isByKey) handle.focus({ preventScroll: true });
    else if (next === "row") frame?.blur();
  }

  function onHandle() {
    if (showsFallback || !canAsk) {
      [showsFallback, awaitedMode] = [!showsFallback, undefined];
      return show();
    }
    if (isReady) return setMode("sheet");
    awaitedMode = "sheet";
    if (!frame || isOverdue) loadFrame();
  }

  function showOriginal() {
    edits?.revert();
    reflow.set?.(false);
    noteOpened("original");
    [showsFallback, awaitedMode] = [false, undefined];
    reserveEnd("");
    show();
    tellState();
  }

  /** @param {string} key */
  function outline(key) {
    for (const one of outlines) one.cancel();
    const look = { outline: "3px solid #4f7cf0", outlineOffset: "-3px", boxShadow: "inset 0 0 0 100vmax #4f7cf022" };
    outlines = (key ? nodesOf(key) : []).map((node) => node.animate([look, look], { fill: "forwards" }));
  }

  /** @param {BlockEdits} block */
  function edit({ key, fold, rise }) {
    if (!edits) {
      edits = apply({ folds: [], rises: [] }, { isLate: true });
      on(viewSignal, "abort", edits.revert);
    }
    edits.setFold(key, fold);
    edits.setRise(key, rise);
    if (mode === "pointing") nodesOf(key)[0]?.scrollIntoView({ block: "nearest" });
    tellState();
  }

  /** @param {ToPage} message */
  function hear(message) {
    switch (message.type) {
      case "loaded":
        isLoaded = true;
        return tellView();
      case "offers":
        frameHasOffers = message.hasOffers;
        if (isReady) return show();
        [isReady, showsFallback] = [true, false];
        setMode(awaitedMode ?? mode);
        awaitedMode = undefined;
        return;
      case "handle":
        hasHandle = message.isShown;
        return;
      case "mode":
        return setMode(message.mode, message.isByKey);
      case "go":
        setMode("row");
        // The frame's own link would leave the site's strict cookies behind.
        return location.assign(message.url);
      case "land":
        setMode("row");
        return land(message.landing, viewSignal);
      case "jump":
        setMode("row");
        return jump(message.key, viewSignal);
      case "outline":
        return outline(message.key);
      case "edit":
        return edit(message.block);
      case "original":
        return showOriginal();
      case "reflow":
        return reflow.set?.(message.isOn);
      case "reload":
        return location.reload();
    }
  }

  /** @param {MessageEvent} event */
  const listener = (event) => {
    if (!event.isTrusted || !frame || event.source !== frame.contentWindow) return;
    // The site could have pointed the frame elsewhere. Its policy may have upgraded the scheme.
    if (event.origin.split("//")[1] !== new URL(view.to, location.href).host) return;
    event.stopImmediatePropagation();
    hear(event.data);
  };
  onMessage = listener;

  /** @param {Event} event */
  function onPoint(event) {
    if (mode !== "pointing" || !event.isTrusted || !(event.target instanceof Node)) return;
    event.stopImmediatePropagation();
    if (event.type !== "click") return;
    event.preventDefault();
    const { target } = event;
    const around = [...blockNodes()].filter(([, nodes]) => nodes.some((node) => node.contains(target)));
    tell({ type: "pointed", keys: around.map(([key]) => key) });
  }
  for (const type of ["pointerdown", "pointerup", "touchstart", "touchend", "mousedown", "mouseup", "click"]) {
    on(self, type, onPoint, { signal, passive: type !== "click" });
  }

  on(handle, "click", onHandle);
  on(original, "click", showOriginal);
  on(strip, "click", (event) => onOwnJump(event, viewSignal), { passive: false });
  // A tap on the dock must not take the focus from the site's field.
  on(dock, "mousedown", (event) => event.preventDefault(), { passive: false });
  on(self, "keydown", ({ key }) => key === "Escape" && mode !== "row" && setMode("row", true), { signal });
  for (const type of ["resize", "scroll"]) on(viewport(), type, () => followScreen(dock), { signal });
  watchPage(show, signal);
  on(signal, "abort", () => {
    host.remove();
    outline("");
    onMessage = changeView = undefined;
  });
  const refresh = () => {
    show();
    tellState();
  };
  changeView = (...next) => {
    [view, edits, viewSignal] = next;
    on(viewSignal, "abort", () => queueMicrotask(() => viewSignal.aborted && life.abort()));
    edits?.settled.then(refresh);
    on(edits?.signal, "abort", () => setTimeout(refresh), { signal: viewSignal });
    tellView();
    show();
  };
  changeView(view, edits, viewSignal);
}

function build() {
  const host = make(HOST, "dock");
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(ROW_STYLE + DOCK_STYLE);
  root.adoptedStyleSheets = [sheet];

  const dock = make("div", "layer", { class: "dock", popover: "manual", lang: "en" });
  const row = make("nav", "row", { "aria-label": "Shortcuts by Proteus" });
  const strip = make("div", "offers", { class: "offers" });
  const original = make("button", "original", {}, "Show the original page");
  const handle = make("button", "handle", { "aria-label": "Proteus", "aria-haspopup": "dialog" });
  const [icon, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  icon.setAttribute("viewBox", "0 0 28 28");
  path.setAttribute("d", ICON);
  icon.append(path);
  handle.append(icon);
  row.append(strip, original);
  dock.append(row, handle);
  root.append(dock);
  return { host, dock, row, strip, original, handle };
}

/** @type {(event: Event, signal: AbortSignal) => void} */
function onOwnJump(event, signal) {
  const key = closest(event.target, "a")?.dataset.key;
  if (!key) return;
  event.preventDefault();
  jump(key, signal);
}

/** @type {(key: string, signal: AbortSignal) => void} */
function jump(key, signal) {
  const first = blockNodes().get(key)?.[0];
  if (!first) return;
  report({ type: "opened", key });
  // Where the fragment is the site's route, changing it would leave the page.
  if (first.id && !/^#[!/]/.test(location.hash)) location.hash = first.id;
  land({ key }, signal);
}
