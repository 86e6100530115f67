// @ts-check
// Items and roles: how many the bag holds, and how they are shown.
import { icon, make } from "./page.js";

/** @typedef {import("./sight.js").Client} Client */

/**
 * @param {Client} client
 * @param {string} role An item's name is a role too.
 */
export function held(client, role) {
  const fillers = fillersOf(client, role);
  return (client.views.bag?.stacks ?? [])
    .filter(({ item, durability }) => fillers.includes(item) && durability !== 0)
    .reduce((sum, { count }) => sum + count, 0);
}

/**
 * Such as "Log", or for a role "Cloth or cord".
 * @param {Client} client
 * @param {string} role
 */
export function labelOf(client, role) {
  const labels = fillersOf(client, role).map((item) => itemsOf(client).get(item)?.label);
  return capitalised(labels.join(" or ").toLowerCase() || role);
}

/**
 * @param {Client} client
 * @param {string} role
 */
export function pictureOf(client, role) {
  const file = itemsOf(client).get(fillersOf(client, role)[0])?.icon;
  return file ? icon(file.replace(/^.*\/|\.svg$/g, "")) : undefined;
}

/**
 * A line for each need, with what the bag holds against it.
 * @param {Client} client
 * @param {Iterable<[string, number]>} needs
 */
export function needLines(client, needs) {
  return [...needs].map(([role, count]) => {
    const has = held(client, role);
    return make(
      "p.row",
      pictureOf(client, role),
      make("span.grow", labelOf(client, role)),
      make(has < count ? "span.end.short" : "span.end.met", `${has} / ${count}`),
    );
  });
}

/**
 * Such as "4 stick, 1 cord".
 * @param {Client} client
 * @param {Iterable<[string, number]>} needs
 */
export function needText(client, needs) {
  const label = (/** @type {string} */ role) => labelOf(client, fillersOf(client, role)[0] ?? role);
  return [...needs].map(([role, count]) => `${count} ${label(role).toLowerCase()}`).join(", ");
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {Client} client */
export function itemsOf(client) {
  return client.world?.catalogue?.items ?? new Map();
}

/**
 * The items that fill a role. The humblest is first, as it is the one that a newcomer can get.
 * @param {Client} client
 * @param {string} role
 * @returns {string[]}
 */
function fillersOf(client, role) {
  return [...itemsOf(client)]
    .filter(([name, { roles }]) => name === role || roles.includes(role))
    .sort(([, a], [, b]) => a.quality - b.quality)
    .map(([name]) => name);
}
