// Make a node's children like another's, in place, so that focus and half-typed values survive.

export function morph(old, fresh) {
  const wanted = [...fresh.childNodes].filter((node) => node.nodeName !== "NOSCRIPT");
  const spare = [...old.childNodes];
  const twins = wanted.map((node) => {
    const at = spare.findIndex((each) => identity(each) === identity(node));
    return at < 0 ? null : spare.splice(at, 1)[0];
  });
  for (const node of spare) node.remove();
  // Only text is ever moved to make room: an element that moves loses its focus.
  let next = null;
  for (let at = wanted.length - 1; at >= 0; at--) {
    const node = twins[at] ?? wanted[at];
    if (!inPlace(node, next, old)) old.insertBefore(node, next);
    if (twins[at]) update(node, wanted[at]);
    next = node;
  }
}

function inPlace(node, next, parent) {
  if (node.parentNode !== parent) return false;
  if (!next) return node.nodeType === Node.ELEMENT_NODE;
  const precedes = node.compareDocumentPosition(next) & Node.DOCUMENT_POSITION_FOLLOWING;
  return node.nodeType === Node.ELEMENT_NODE && precedes;
}

function identity(node) {
  const box = node.type === "checkbox" ? node.value : "";
  return [node.nodeName, node.getAttribute?.("id"), node.getAttribute?.("name"), box].join(" ");
}

function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (old.hasAttribute("data-held")) return; // a script is showing something there
  if (fresh.hasAttribute("data-kept")) return; // the page has filled it by itself
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  // What is still being worked out keeps what it showed.
  if (!fresh.hasAttribute("aria-busy")) morph(old, fresh);
}

export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}
