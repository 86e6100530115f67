// All that is fixed on the ground: the world's own pieces, and the zones that the client holds.
import type { Piece, Zone } from "@throng/client";
import { Group, Vector3 } from "three";
import type { Spectacle } from "../../world/spectacle.js";
import { type Budget, finish, URGENCY } from "../budget.js";
import type { Camera } from "../camera.js";
import type { Models } from "../models/models.js";
import { Primer } from "../models/primer.js";
import type { Solid } from "../shapes/solid.js";
import type { Solids } from "../shapes/solids.js";
import { Props } from "../zones/props.js";
import { distanceToM, Site } from "../zones/site.js";
import { type Ground, Plan } from "./plan.js";

/** The world's own pieces are kept as a zone, under a name that no file has. */
const OWN = "";

export class Scenery {
  readonly group = new Group();
  /** These two are replaced whenever a near zone comes or goes. */
  plan: Plan;
  solids: readonly Solid[] = [];
  private readonly props: Props;
  private readonly primer: Primer;
  private readonly shown = new Map<string, Site>();
  /** Each takes the place of the one of its name that is shown, once it is ready to. */
  private readonly coming = new Map<string, Site>();
  private leaving: Site | undefined;
  private zones: ReadonlyMap<string, Zone> = new Map();
  private own: Zone | undefined;
  private readonly eyeM = new Vector3();
  private abandon: (() => void) | undefined;

  constructor(
    private readonly ground: Ground,
    private readonly models: Models,
    private readonly budget: Budget,
  ) {
    this.plan = new Plan(ground, []);
    this.props = new Props(models);
    this.primer = new Primer(models);
    this.group.add(this.props.group, this.primer.group);
  }

  get lights(): Zone["lights"][] {
    return [...this.shown.values()].map(({ zone }) => zone.lights);
  }

  update({ world, land, assets }: Spectacle, eyeM: Vector3): void {
    this.eyeM.copy(eyeM);
    this.zones = land.zones;
    if (world && world.scenery !== this.own?.pieces) this.own = zoneOf(world.scenery);
    if (!this.abandon && this.nextChore())
      this.abandon = this.budget.add(URGENCY.zones, this.doChores());
    this.primer.update(assets.listed.size > 0);
    const shown = [...this.shown.values()];
    for (const site of [...shown, ...this.coming.values()]) site.update(eyeM);
  }

  draw(camera: Camera, into: Solids): void {
    for (const site of this.shown.values()) site.draw(camera, into);
    this.props.draw(camera);
  }

  dispose(): void {
    this.abandon?.();
    for (const site of [...this.shown.values(), ...this.coming.values(), this.leaving])
      if (site) finish(site.dismantle());
    this.props.dispose();
    this.primer.dispose();
  }

  private *doChores() {
    for (let chore = this.nextChore(); chore; chore = this.nextChore()) {
      yield* chore;
      yield;
    }
    this.abandon = undefined;
  }

  /** What is built is shown first, what is unwanted goes next, and then the nearest is built. */
  private nextChore(): Iterable<unknown> | undefined {
    const { shown, coming } = this;
    for (const [name, site] of coming) {
      if (site.zone !== this.wanted(name)) return this.dismantle(site);
      // Without its models, a zone would be emptier than its stand-in.
      if (site.hasModels || !shown.get(name)?.zone.isFar) return this.show(name, site);
    }
    for (const name of shown.keys()) if (!this.wanted(name)) return this.show(name, undefined);
    let [nearest, nearestM]: [Zone | undefined, number] = [undefined, Infinity];
    for (const zone of [...(this.own ? [this.own] : []), ...this.zones.values()]) {
      if ((coming.get(zone.name) ?? shown.get(zone.name))?.zone === zone) continue;
      const distanceM = distanceToM(zone, this.eyeM);
      if (distanceM < nearestM) [nearest, nearestM] = [zone, distanceM];
    }
    return nearest && this.build(nearest);
  }

  private wanted(name: string): Zone | undefined {
    return name === OWN ? this.own : this.zones.get(name);
  }

  private *build(zone: Zone) {
    const site = new Site(zone);
    this.coming.set(zone.name, site);
    yield* site.build(this.ground, this.models);
  }

  private *show(name: string, site: Site | undefined) {
    const { shown } = this;
    const old = (this.leaving = shown.get(name));
    this.coming.delete(name);
    for (const [file, placings] of old?.placings ?? []) this.props.remove(file, placings);
    for (const [file, placings] of site?.placings ?? []) this.props.add(file, placings);
    old?.group.removeFromParent();
    if (site) this.group.add(site.group);
    if (site) shown.set(name, site);
    else shown.delete(name);

    if ([old, site].some((each) => each && !each.zone.isFar)) {
      const near = [...shown.values()].filter(({ zone }) => !zone.isFar);
      const plots = near.map(({ plot }) => plot);
      this.plan = new Plan(this.ground, plots);
      this.solids = ([] as Solid[]).concat(...near.map(({ solids }) => solids));
    }
    yield;
    if (old) yield* this.dismantle(old);
    yield* this.props.sweep();
  }

  private *dismantle(site: Site) {
    if (this.coming.get(site.zone.name) === site) this.coming.delete(site.zone.name);
    this.leaving = site;
    yield* site.dismantle();
    this.leaving = undefined;
  }
}

function zoneOf(pieces: readonly Piece[]): Zone {
  const boundsM = [-Infinity, -Infinity, Infinity, Infinity] as const;
  const rest = { models: [], lights: [], sounds: [], floors: [] };
  return { name: OWN, boundsM, isFar: false, pieces, ...rest };
}
