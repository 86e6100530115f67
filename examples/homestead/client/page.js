// @ts-check
// Makes elements, and finds what they show. Text is only ever set as text, since some of it
// comes from players.

/** @typedef {import("../../../web/viewer/src/extension/api.js").Viewer<any>} Viewer */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {HTMLElement} parent
 * @param {Tag} tag
 * @param {string} [className]
 * @param {string | number} [text]
 */
export function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = String(text);
  return element;
}

/**
 * Follows the one entity of a prefab, and gives a way to read it while it is in view.
 * @param {Viewer["client"]} client
 * @param {string} prefab
 * @returns {() => Record<string, any> | undefined}
 */
export function componentsOf(client, prefab) {
  /** @type {bigint | undefined} */
  let id;
  const note = (/** @type {{ id: bigint, prefab: string }} */ entity) => {
    if (entity.prefab === prefab) id = entity.id;
  };
  client.entities.forEach(note);
  client.on("enter", note);
  return () => (id === undefined ? undefined : client.entities.get(id)?.components);
}
