// @ts-check
// Makes elements and keeps them current. Text is only ever set as text, since some is from players.

/** @typedef {import("@throng/client/viewer").Viewer<any>} Viewer */
/** @typedef {Node | string | false | undefined} Child */

const REFRESH_MS = 200;

/**
 * @param {string} selector A tag and its classes, such as `"p.row.hint"`.
 * @param {(Child | Child[])[]} children
 */
export function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...nodesOf(children.flat()));
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, unknown>} properties
 */
export function set(element, properties) {
  return Object.assign(element, properties);
}

/**
 * @param {Child | Child[]} content
 * @param {() => unknown} onclick
 * @param {Record<string, unknown>} [properties]
 */
export function button(content, onclick, properties = {}) {
  return set(make("button", content), { type: "button", onclick, ...properties });
}

/** @param {string} name A file in `icons/`, without its ending. */
export function icon(name) {
  return set(make("img.emblem"), { src: new URL(`icons/${name}.svg`, import.meta.url), alt: "" });
}

/**
 * @param {string} label
 * @param {number} value
 * @param {number} max
 */
export function gauge(label, value, max) {
  return set(make("progress"), { max, value, ariaLabel: label });
}

/**
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function section(title, ...children) {
  return make("section.section", make("h3", title), ...children);
}

/**
 * Calls `f` until the module stops. Frames would do, but without a GPU they come too seldom.
 * @param {Viewer} viewer
 * @param {() => void} f
 */
export function regularly(viewer, f) {
  const timer = setInterval(() => (viewer.signal.aborted ? clearInterval(timer) : f()), REFRESH_MS);
}

/**
 * Keeps an element filled with what `view` gives, and hidden while that is nothing.
 * @param {Viewer} viewer
 * @param {HTMLElement} element
 * @param {() => Child[]} view
 */
export function keepShowing(viewer, element, view) {
  element.hidden = true;
  regularly(viewer, () => {
    fill(element, view());
    element.hidden = !element.hasChildNodes();
  });
}

/**
 * Changes only what differs, so that the focus, a press under way and what was typed all survive.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  const nodes = nodesOf(children);
  for (const [index, fresh] of nodes.entries()) {
    const shown = parent.childNodes.item(index);
    if (!shown) parent.append(fresh);
    else if (shown.nodeName !== fresh.nodeName) shown.replaceWith(fresh);
    else if (shown instanceof HTMLElement && fresh instanceof HTMLElement) update(shown, fresh);
    else if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
  }
  while (parent.childNodes.length > nodes.length) parent.lastChild?.remove();
}

/**
 * @param {HTMLElement} shown
 * @param {HTMLElement} fresh
 */
function update(shown, fresh) {
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (shown.getAttribute(name) === value) continue;
    // The page's policy forbids setting this one as an attribute.
    if (name === "style") shown.style.cssText = value;
    else shown.setAttribute(name, value);
  }
  shown.onclick = fresh.onclick;
  fill(shown, [...fresh.childNodes]);
}

/** @param {Child[]} children */
function nodesOf(children) {
  return children.flatMap((child) => (typeof child === "string" ? new Text(child) : child || []));
}
