// What this browser remembers for one link. Where storage is barred or full, that is nothing.

const key = (what) => `${what} ${document.baseURI.slice(-9)}`;

export function recall(what) {
  try {
    return JSON.parse(localStorage[key(what)]);
  } catch {
    return {};
  }
}

export function remember(what, values) {
  try {
    localStorage[key(what)] = JSON.stringify({ ...recall(what), ...values });
  } catch {
    // It lasts as long as the page, then.
  }
}
