// Asks for the plan of a page as it stands, by posting a pruned copy of it. The rules that this file keeps:
//
// - It leaves out only what the proxy's reader ignores, so that a block has the key that it has in the site's HTML.
// - No value of a field is in it, and nothing that the visitor could have written.
// - Each element carries its number, since nesting that only a script can build does not survive parsing.
// - It works in short tasks, and gives up past a limit.

import { markBlocks } from "./marks.js";
import { credentials } from "./reports.js";
import { served } from "./served.js";

// personalizer/snapshots.py has the same limit, in bytes.
const LARGEST = 2 * 2 ** 20;
const TASK_MS = 8;
const SKIPPED = new Set(["script", "style", "noscript", "template", "option"]);
const EMPTIED = new Set([
  "svg",
  "select",
  "textarea",
  "iframe",
  "video",
  "audio",
  "canvas",
  "object",
  "xmp",
  "noembed",
  "noframes",
]);
const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const KEPT =
  /^(id|class|role|href|alt|title|type|name|rel|action|method|width|height|colspan|datetime|lang|open|hidden|readonly|autofocus|autocomplete|contenteditable|itemprop|itemtype|property|data-proteus|aria-(?!value)[a-z]+)$/;
const IN_HEAD = "base,title,link[rel~=canonical],meta:is([name=robots],[name=proteus],[name=viewport],[property])";

// Taken before the site's scripts can wrap it.
const send = fetch.bind(self);

/** @param {Element} element */
export const isSkipped = (element) =>
  SKIPPED.has(element.localName) ||
  element.hasAttribute("data-proteus-ui") ||
  /** @type {HTMLElement} */ (element).style?.display === "none" ||
  (element.hasAttribute("hidden") && element.getAttribute("role") !== "dialog");

/**
 * Nothing comes of it if the page is too large, if the proxy declines or cannot be reached, or after the signal.
 * @param {{number: number, url: string}} visit
 * @param {AbortSignal} signal
 * @returns {Promise<(Served & Plan & {mark: () => void}) | undefined>} `mark` names the plan's blocks on the page.
 */
export async function askForPlan(visit, signal) {
  /** @type {Element[]} */
  const elements = [];
  const html = await copy(elements, signal);
  if (!html) return;
  const query = new URLSearchParams({ ...credentials(), page: visit.url, visit: String(visit.number) });
  try {
    const options = { method: "POST", body: html, credentials: /** @type {const} */ ("omit"), signal };
    const answer = await send(`${served.to}/snapshot?${query}`, options);
    if (answer.status !== 200) return;
    const { places, ...plan } = await answer.json();
    return signal.aborted
      ? undefined
      : { ...served, landing: undefined, ...plan, mark: () => markBlocks(places, elements) };
  } catch {
    return undefined;
  }
}

/**
 * @param {Element[]} elements Gains each element that is copied, at the place of its number.
 * @param {AbortSignal} signal
 */
async function copy(elements, signal) {
  const head = [...(document.head?.querySelectorAll(IN_HEAD) ?? [])];
  let html = `<!doctype html><html${attributes(document.documentElement)}><head>`;
  for (const tag of head)
    html +=
      tag.localName === "title" ? `<title>${escaped(tag.textContent)}</title>` : `<${tag.localName}${attributes(tag)}>`;
  html += "</head>";
  /** @type {(Node | string)[]} What is still to be written, last first. */
  const due = [document.body];
  let taskEnds = performance.now() + TASK_MS;
  for (let next = due.pop(); next; next = due.pop()) {
    if (typeof next === "string") html += next;
    else if (next instanceof Text) html += escaped(next.data);
    else if (next instanceof Element && !isSkipped(next) && next.localName !== "plaintext") {
      const name = next.localName;
      html += `<${name} data-n=${elements.push(next) - 1}${attributes(next)}>`;
      if (!VOID.test(name)) due.push(`</${name}>`);
      const isEmptied = EMPTIED.has(name) || /** @type {HTMLElement} */ (next).isContentEditable;
      for (let child = isEmptied ? null : next.lastChild; child; child = child.previousSibling) due.push(child);
      // Its words tell a diagram from an icon, and name the icon.
      if (name === "svg") due.push(...next.querySelectorAll(":scope > title, text"));
      if (elements.length % 64 === 0 && performance.now() > taskEnds) {
        await new Promise((resume) => setTimeout(resume));
        taskEnds = performance.now() + TASK_MS;
      }
    }
    if (html.length > LARGEST || signal.aborted) return "";
  }
  return `${html}</html>`;
}

/** @param {Element} element */
function attributes(element) {
  let text = "";
  for (const name of element.getAttributeNames()) {
    const isWanted =
      KEPT.test(name) ||
      (name === "content" && element.localName === "meta") ||
      (name === "value" && element.matches("input:is([type=submit],[type=button])"));
    const value = isWanted ? (element.getAttribute(name) ?? "") : undefined;
    if (value !== undefined && !value.startsWith("proteus-") && !value.startsWith("data:")) {
      text += ` ${name}="${escaped(value).replaceAll('"', "&quot;")}"`;
    }
  }
  return text;
}

/** @param {string | null} text */
const escaped = (text) => (text ?? "").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
