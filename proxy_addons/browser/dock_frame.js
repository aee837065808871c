// The frame's half of the dock, on the proxy's own origin. The rules that this file keeps:
//
// - An address goes to the page only when the visitor has tapped it, and only that one.
// - A choice is made only by a tap in here. The sheet is drawn by the proxy from what is stored, ticks and all.
// - The frame is the same for every page of an origin, so that it can come from the cache. The page names the view.

import ROW_STYLE from "./dock_row.css";
import { drawOffers } from "./dock_row.js";
import SHEET_STYLE from "./dock_sheet.css";
import { lookUp, post, unseal } from "./dock_view.js";

// After this long, a tap goes on to the top of its page.
const TAKE_MS = 2000;

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const pageOrigin = new URL(document.body.dataset.origin ?? "").origin;
const [strip, panel, content, trouble] = ["offers", "panel", "content", "trouble"].map(part);

/** @type {FrameView} */
let view = { ticket: "", url: "" };
/** @type {Offer[]} */
let offers = [];
/** @type {PageState} */
let page = { mode: "row", dir: "ltr", jumps: [], edited: [], isOriginal: false };
/** @type {string[]} */
let pointed = [];
let latest = 0;

/** @param {ToPage} message */
const tell = (message) => parent.postMessage(message, pageOrigin);

const drawRow = () => drawOffers(strip, [...offers, ...page.jumps]);

/**
 * Draws what the proxy answers, or says why it did not.
 * @param {Record<string, string>} choice Empty to only look.
 * @returns {Promise<DockAnswer | undefined>}
 */
async function ask(choice = {}) {
  const number = ++latest;
  const state = { mode: page.mode, edited: page.edited.join(" "), pointed: pointed.join(" ") };
  const flags = { original: page.isOriginal ? "1" : "", secret: page.asksForSecret ? "1" : "" };
  panel.setAttribute("aria-busy", "true");
  let [answer, fault] = [/** @type {DockAnswer | undefined} */ (undefined), "Proteus did not answer."];
  try {
    const response = await post("/dock", view, { ...state, ...flags, reflowed: `${page.isReflowed}`, ...choice });
    if (response.ok) answer = await response.json();
    else if (response.headers.get("content-type")?.startsWith("text/plain")) fault = await response.text();
  } catch {}
  if (answer?.block) tell({ type: "edit", block: answer.block });
  if (number !== latest) return answer;
  panel.removeAttribute("aria-busy");
  panel.classList.remove("unfilled");
  trouble.textContent = answer ? "" : `${choice.do ? "Not saved. " : ""}${fault}`;
  if (answer) draw(answer);
  return answer;
}

/** @param {Offer[]} next */
function showOffers(next) {
  offers = next.filter(({ kind }) => !(view.isContinued && kind === "continue"));
  drawRow();
  tell({ type: "offers", hasOffers: offers.length > 0 });
}

/**
 * The seal spares the row a wait for the proxy, whose answer then takes out what has been refused or forgotten since.
 * @param {FrameView} next
 */
async function showView(next) {
  view = next;
  for (const coming of [unseal(next), lookUp(next)]) {
    const found = await coming;
    if (found && view === next) showOffers(found);
  }
}

/** @param {DockAnswer} answer */
function draw(answer) {
  const focused = document.activeElement?.id;
  content.innerHTML = answer.html;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  showOffers(answer.offers);
  tell({ type: "handle", isShown: answer.hasHandle });
  if (page.mode === "pointing") tell({ type: "outline", key: answer.pointed });
}

/** @type {(button: HTMLButtonElement, isByKey: boolean) => Promise<unknown>} */
async function press(button, isByKey) {
  const { mode, larger, do: deed, subject = "" } = button.dataset;
  if (mode) return tell({ type: "mode", mode: /** @type {DockMode} */ (mode), isByKey });
  if (larger) pointed = [larger];
  if (!deed) return ask();
  const isOn = button.getAttribute("aria-pressed") !== "true";
  // The way back to the site's own page must work even if nothing can be stored.
  if (deed === "original" && isOn) {
    page.isOriginal = true;
    tell({ type: "original" });
  }
  if (deed === "reflow") {
    page.isReflowed = isOn;
    tell({ type: "reflow", isOn });
  }
  const answer = await ask({ do: deed, subject, on: isOn ? "1" : "" });
  if (!answer) return;
  if (deed === "off" && isOn) tell({ type: "original" });
  else if (deed === "original" && isOn) answer.backsOff || tell({ type: "mode", mode: "row" });
  else if (["original", "off", "back off"].includes(deed)) tell({ type: "reload" });
}

/** @type {(event: MouseEvent, link: HTMLAnchorElement) => Promise<void>} */
async function follow(event, link) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.dataset.key) return tell({ type: "jump", key: link.dataset.key });
  const landing = "lands" in link.dataset && (await take(link));
  if (!landing) return tell({ type: "go", url: link.href });
  tell({ type: "land", landing });
  // Reading has gone on. New items may be gone back to.
  view.isContinued ||= !!landing.paragraph;
  showOffers(offers);
}

/**
 * Tells the proxy of a tap. It answers with the landing if that is on this page, and otherwise keeps it for the next.
 * @param {HTMLAnchorElement} link
 * @returns {Promise<Landing | null>}
 */
function take(link) {
  const offer = { label: link.textContent, href: link.getAttribute("href") ?? "" };
  return post("/dock/take", view, offer, AbortSignal.timeout(TAKE_MS))
    .then((response) => response.json())
    .catch(() => null);
}

addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const [link, button] = [target.closest("a"), target.closest("button")];
  if (link) follow(event, link);
  else if (button) press(button, !event.detail);
  else if (target.id === "shade") tell({ type: "mode", mode: "row" });
});
addEventListener("keydown", ({ key }) => key === "Escape" && tell({ type: "mode", mode: "row", isByKey: true }));
// A tap on the row must not take the focus from the site's field.
strip.addEventListener("mousedown", (event) => event.preventDefault());

addEventListener("message", (/** @type {MessageEvent<ToFrame>} */ { source, data }) => {
  if (source !== parent) return;
  if (data?.type === "view" && new URL(data.url).origin === pageOrigin) {
    showView({ ticket: data.ticket, url: data.url, sealed: data.sealed, isContinued: data.isContinued });
  } else if (data?.type === "pointed" && page.mode === "pointing") {
    pointed = data.keys;
    ask();
  } else if (data?.type === "state") {
    const isNewMode = data.mode !== page.mode;
    // The site's script could have sent this, so a jump link is never more than that.
    const jumps = data.jumps.filter(({ key, href }) => key && href.startsWith(`${pageOrigin}/`));
    page = { ...data, jumps: jumps.map((jump) => ({ ...jump, kind: "jump" })) };
    document.body.dataset.mode = page.mode;
    strip.dir = page.dir;
    drawRow();
    if (!isNewMode) return;
    pointed = [];
    trouble.textContent = "";
    content.replaceChildren();
    panel.classList.add("unfilled");
    if (page.mode !== "row") ask();
    if (page.mode === "sheet") panel.focus();
  }
});

const sheet = new CSSStyleSheet();
sheet.replaceSync(SHEET_STYLE + ROW_STYLE);
document.adoptedStyleSheets = [sheet];
tell({ type: "loaded" });
