// Tells a private window by what it refuses: files on disk, while plain values can still be stored.
// A browser that lacks a feature, or that refuses all storage, has said nothing, and counts as an ordinary window.

const DATABASE = "proteus:test";
// With these, Firefox and Safari refuse the origin's private file system.
const REFUSALS = ["SecurityError", "UnknownError"];

// Chromium's private windows refuse nothing.
export const canTellPrivate = !navigator.vendor.startsWith("Google");

/** Never rejects. */
export async function isPrivateWindow() {
  if (!canTellPrivate) return false;
  try {
    if (typeof navigator.storage?.getDirectory === "function")
      return (await refusesFileSystem()) && (await tryDatabase()).takesValues;
    // Over plain HTTP there is no such file system, but WebKit also keeps a database's blobs as files.
    if (!navigator.vendor.startsWith("Apple")) return false;
    const { takesValues, takesBlobs } = await tryDatabase();
    return takesValues && !takesBlobs;
  } catch {
    return false;
  }
}

const refusesFileSystem = () =>
  navigator.storage.getDirectory().then(
    () => false,
    (error) => REFUSALS.includes(error.name),
  );

/**
 * Writes in a transaction that is never committed, and leaves no database behind.
 * @returns {Promise<{takesValues: boolean, takesBlobs: boolean}>}
 */
const tryDatabase = () =>
  new Promise((resolve) => {
    const result = { takesValues: false, takesBlobs: false };
    const opening = indexedDB.open(DATABASE);
    opening.onupgradeneeded = () => {
      const store = opening.result.createObjectStore("test");
      store.put(0, "value").onsuccess = () => {
        result.takesValues = true;
        try {
          store.put(new Blob(["0"]), "blob").onsuccess = () => {
            result.takesBlobs = true;
            store.transaction.abort();
          };
        } catch {
          // Some versions of Safari throw, where others fail the request.
          store.transaction.abort();
        }
      };
    };
    opening.onsuccess = opening.onerror = (event) => {
      // Firefox would raise the aborted opening as an error of the page.
      event.preventDefault();
      opening.result?.close();
      indexedDB.deleteDatabase(DATABASE);
      resolve(result);
    };
  });
