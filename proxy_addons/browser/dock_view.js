// How the dock's frame learns of a page view: at once from the seal that came with the page, and then from the proxy.

const NONCE_BYTES = 12;

/** @param {string} base64 */
const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/**
 * The offers that personalizer/learning/seals.py has sealed, or nothing if the seal does not open.
 * @param {FrameView} view
 * @returns {Promise<Offer[] | null>}
 */
export async function unseal({ sealed, ticket }) {
  if (!sealed) return null;
  try {
    const [secret, bytes] = [document.body.dataset.key ?? "", sealed].map(bytesOf);
    const key = await crypto.subtle.importKey("raw", secret, "AES-GCM", false, ["decrypt"]);
    const how = { name: "AES-GCM", iv: bytes.slice(0, NONCE_BYTES), additionalData: new TextEncoder().encode(ticket) };
    return JSON.parse(new TextDecoder().decode(await crypto.subtle.decrypt(how, key, bytes.slice(NONCE_BYTES))));
  } catch {
    return null;
  }
}

/**
 * The offers as they stand now, or nothing if the proxy does not say. The view gains the token for its choices.
 * @param {FrameView} view
 * @param {AbortSignal} [signal]
 * @returns {Promise<Offer[] | null>}
 */
export async function lookUp(view, signal) {
  try {
    const response = await fetch(`/dock?${new URLSearchParams({ ticket: view.ticket, url: view.url })}`, { signal });
    const { token, offers } = await response.json();
    view.token = token;
    return offers;
  } catch {
    return null;
  }
}

/**
 * @param {string} path
 * @param {FrameView} view
 * @param {Record<string, string>} fields
 * @param {AbortSignal} [signal]
 */
export async function post(path, view, fields, signal) {
  if (!view.token) await lookUp(view, signal);
  const { ticket, url, token = "" } = view;
  return fetch(path, { method: "POST", body: new URLSearchParams({ ticket, url, token, ...fields }), signal });
}
