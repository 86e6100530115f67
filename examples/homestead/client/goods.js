// @ts-check
// Items and roles: how many the bag holds, and how they are shown.
import { icon, make } from "./page.js";

/** @typedef {import("./sight.js").Client} Client */

/** The rest, such as flint and thatch, take no plural. */
const COUNTABLE =
  /(beam|blade|brick|carrot|coin|fence|gem|ingot|lamp|log|mushroom|pelt|pie|plank|relic|seed|stick)$/;
const EITHER = new Intl.ListFormat("en-GB", { type: "disjunction" });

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
 * Such as "Log", or for a role "Cord or cloth".
 * @param {Client} client
 * @param {string} role
 */
export function labelOf(client, role) {
  const labels = fillersOf(client, role).map((item) => itemsOf(client).get(item)?.label);
  return capitalised(EITHER.format(labels).toLowerCase() || role);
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
 * Such as "4 sticks, 1 cord".
 * @param {Client} client
 * @param {Iterable<[string, number]>} needs
 */
export function needText(client, needs) {
  const amounts = [...needs].map(([role, count]) => {
    const label = itemsOf(client).get(fillersOf(client, role)[0])?.label.toLowerCase() ?? role;
    return `${count} ${label}${count !== 1 && COUNTABLE.test(label) ? "s" : ""}`;
  });
  return amounts.join(", ");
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
