// @ts-check
// Reads the survivor, and what is round it, from the client.

/** @typedef {import("./page.js").Viewer["client"]} Client */
/** @typedef {{ id: bigint, prefab: string, components: Record<string, any> }} Entity */

/**
 * The avatar's components: none until it has come into view.
 * @param {Client} client
 * @returns {Record<string, any>}
 */
export function own(client) {
  return client.entities.get(client.avatar ?? 0n)?.components ?? {};
}

/** @param {Client} client */
export function ownPose(client) {
  return client.pose(client.avatar ?? 0n);
}

/**
 * Over the map. Infinity if either place is unknown.
 * @param {Client} client
 * @param {{ x: number, z: number } | undefined} there
 */
export function awayM(client, there) {
  const here = ownPose(client);
  return here && there ? Math.hypot(there.x - here.x, there.z - here.z) : Infinity;
}

/**
 * The others within a distance that pass a test, oldest first, so that a list of them keeps still.
 * @param {Client} client
 * @param {number} radiusM
 * @param {(entity: Entity) => boolean} accepts
 * @returns {Entity[]}
 */
export function around(client, radiusM, accepts) {
  return [...client.entities.values()]
    .filter((entity) => entity.id !== client.avatar && accepts(entity))
    .filter(({ id }) => awayM(client, client.pose(id)) <= radiusM)
    .sort((a, b) => Number(a.id - b.id));
}

/**
 * Follows the one entity of a prefab, and gives a way to read it while it is in view.
 * @param {Client} client
 * @param {string} prefab
 * @returns {() => Record<string, any> | undefined}
 */
export function componentsOf(client, prefab) {
  let id = 0n;
  const note = (/** @type {Entity} */ entity) => {
    if (entity.prefab === prefab) id = entity.id;
  };
  client.entities.forEach(note);
  client.on("enter", note);
  return () => client.entities.get(id)?.components;
}
