// The row's links. The frame draws them if any names another page, and otherwise the page does.

/** @type {(tag: string, role: string, attributes?: Record<string, string>, text?: string) => HTMLElement} */
export const make = (tag, role, attributes = {}, text = "") => {
  const element = document.createElement(tag);
  element.textContent = text;
  for (const [name, value] of Object.entries({ "data-proteus-ui": role, ...attributes })) {
    element.setAttribute(name, value);
  }
  return element;
};

/**
 * Links that are there already stay, so that a tap in progress is not lost.
 * @param {HTMLElement} strip
 * @param {Offer[]} offers
 */
export function drawOffers(strip, offers) {
  const links = offers.map(({ kind, label, href, key = "", lands }) => {
    const link = make("a", kind, { href, "data-key": key, ...(lands && { "data-lands": "" }) });
    link.append(make("span", "label", { dir: "auto" }, label));
    return link;
  });
  const isDrawn = links.length === strip.children.length && links.every((one, n) => one.isEqualNode(strip.children[n]));
  if (!isDrawn) strip.replaceChildren(...links);
}
