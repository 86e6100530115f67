// @ts-check
// Finds the match, the points and the player's own soldier among the client's entities.

/** @typedef {import("@throng/client/viewer").Viewer<any>} Viewer */
/** @typedef {Viewer["client"]} Client */
/** @typedef {{ id: bigint, prefab: string, components: Record<string, any> }} Entity */

export class Game {
  /** @type {Map<string, Map<bigint, Entity>>} */
  #byPrefab = new Map();
  #client;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
    const add = (/** @type {Entity} */ entity) => this.#of(entity.prefab).set(entity.id, entity);
    client.entities.forEach(add);
    client.on("enter", add);
    client.on("exit", (entity) => this.#of(entity.prefab).delete(entity.id));
  }

  /** @param {string} prefab */
  all(prefab) {
    return [...this.#of(prefab).values()];
  }

  /** The components of the player's soldier. */
  get me() {
    const { avatar } = this.#client;
    return (avatar !== undefined && this.#of("Soldier").get(avatar)?.components) || {};
  }

  /** The components of the match. */
  get match() {
    return this.all("Match")[0]?.components ?? {};
  }

  /** In the order of their letters. */
  get points() {
    const letter = (/** @type {Entity} */ point) => point.components.Site.letter;
    return this.all("Point").sort((a, b) => letter(a).localeCompare(letter(b)));
  }

  get pose() {
    const { avatar } = this.#client;
    return avatar === undefined ? undefined : this.#client.pose(avatar);
  }

  get isOver() {
    return (this.match.Round?.winner ?? "undecided") !== "undecided";
  }

  /** @param {string} prefab */
  #of(prefab) {
    const entities = this.#byPrefab.get(prefab) ?? new Map();
    this.#byPrefab.set(prefab, entities);
    return /** @type {Map<bigint, Entity>} */ (entities);
  }
}
