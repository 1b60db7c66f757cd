// Builds elements from text alone, and updates the page in place so that a refresh keeps focus, selection and scroll.

/**
 * @typedef {Node | string | false | null | undefined} Leaf
 * @typedef {Leaf | Leaf[]} Child
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes
 */

const HANDLERS = /** @type {const} */ (["onclick", "oninput", "onchange", "onkeydown"]);

/**
 * An element. Strings among its children are always text, never markup.
 *
 * @param {string} tag a tag name, and any classes after dots: "p.muted"
 * @param {Attributes} attributes those that are false or undefined are left out
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length > 0) element.className = classes.join(" ");
  for (const [attribute, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(element, { [attribute]: value });
    else if (value !== false && value !== undefined) set(element, attribute, value === true ? "" : String(value));
  }
  element.append(...children.flat().filter(isShown));
  return element;
}

/** Makes the children of an element look like the given ones. Those with a `data-key` keep their identity by it. */
export function render(/** @type {Element} */ parent, /** @type {Child[]} */ ...children) {
  updateChildren(parent, h("div", {}, ...children));
}

/** One of the fixed elements of index.html. */
export function byId(/** @type {string} */ id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Leaf} leaf @returns {leaf is Node | string} */
function isShown(leaf) {
  return Boolean(leaf);
}

/** @type {(element: HTMLElement, attribute: string, value: string) => void} */
function set(element, attribute, value) {
  // The content security policy allows styles through the object model only.
  if (attribute === "style") element.style.cssText = value;
  else element.setAttribute(attribute, value);
}

/** @type {(parent: Element, wanted: Element) => void} */
function updateChildren(parent, wanted) {
  const shown = new Map(identify(parent));
  const pairs = identify(wanted).map(([identity, fresh]) => {
    const old = shown.get(identity);
    shown.delete(identity);
    return { old, fresh };
  });
  // Those that go are removed first, so that those that stay need not move.
  shown.forEach((gone) => gone.remove());
  let next = parent.firstChild;
  for (const { old, fresh } of pairs) {
    if (old) update(old, fresh);
    // Moving an element would take its focus, so the others move around the one that has it.
    if (old && (old === next || old.contains(document.activeElement))) next = old.nextSibling;
    else parent.insertBefore(old ?? fresh, next);
  }
}

/** Each child by its key or else its tag, numbered among those alike. @returns {[string, ChildNode][]} */
function identify(/** @type {Element} */ parent) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return [...parent.childNodes].map((child) => {
    const kind = `${child.nodeName} ${child instanceof HTMLElement ? child.dataset.key : ""}`;
    const number = seen.get(kind) ?? 0;
    seen.set(kind, number + 1);
    return [`${number} ${kind}`, child];
  });
}

/** @type {(old: Node, fresh: Node) => void} */
function update(old, fresh) {
  if (!(old instanceof HTMLElement && fresh instanceof HTMLElement)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // Whether a <details> is open is the reader's choice.
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else set(old, name, value);
  }
  if (old instanceof HTMLInputElement && fresh.hasAttribute("value") && old.value !== old.defaultValue) {
    old.value = old.defaultValue;
  }
  for (const handler of HANDLERS) Object.assign(old, { [handler]: fresh[handler] });
  updateChildren(old, fresh);
}
