// The browser's copies of the files that were last opened. The server keeps few, and none over a restart.

const MOST_KEPT = 8;

const store = async () => caches.open("opened");
/** @param {string} key */
const address = (key) => `opened/${encodeURIComponent(key)}`;

/**
 * A browser may have no room, or forbid it. The file is open all the same.
 * @param {string} key
 * @param {ArrayBuffer} bytes
 */
export async function keepCopy(key, bytes) {
  try {
    const copies = await store();
    await copies.put(address(key), new Response(bytes));
    for (const old of (await copies.keys()).slice(0, -MOST_KEPT)) await copies.delete(old);
  } catch {
    return;
  }
}

/** @param {string} key */
export const copyOf = (key) =>
  store()
    .then(async (copies) => (await copies.match(address(key)))?.arrayBuffer())
    .catch(() => undefined);
