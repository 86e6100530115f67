// The world's models and pictures: each is fetched, decoded and uploaded once, however many draw it.
import type { Assets } from "@throng/client";
import { Camera, Mesh, MeshBasicMaterial, type ShaderMaterial, type Texture } from "three";
import { reportAssetFault } from "../../world/faults.js";
import { type Held, Shelf } from "../../world/shelf.js";
import { type Budget, URGENCY } from "../budget.js";
import type { Screen } from "../screen.js";
import type { Shading } from "../shading.js";
import type { Sampling } from "./decoding/decoded.js";
import { Decoder } from "./decoding/decoder.js";
import { Finishes } from "./finishes.js";
import { Model, type Surface } from "./model.js";
import { emptyTexture, fillTexture } from "./pictures.js";
import { placeholder } from "./placeholder.js";

const UNSEEN = new MeshBasicMaterial({ visible: false });

export class Models {
  readonly finishes: Finishes;
  readonly placeholder: Model;
  private readonly decoder = new Decoder();
  private readonly models = new Shelf<{ path: string }, Model>({
    make: ({ bytes }) => this.makeModel(bytes),
    discard: (model) => this.discard(model),
    report: (path, reason) => reportAssetFault("model", path, reason),
  });
  private readonly pictures = new Shelf<Sampling, Texture>({
    make: ({ bytes }, sampling) => this.makePicture(bytes, sampling),
    discard: (texture) => this.discard(texture),
    report: (path, reason) => reportAssetFault("image", path, reason),
  });
  /** Uploading or discarded: whatever the budget has yet to finish with. */
  private readonly unfinished = new Set<Model | Texture>();
  private assets: Assets | undefined;
  private restorations: number;

  constructor(
    shading: Shading,
    private readonly screen: Screen,
    private readonly budget: Budget,
  ) {
    this.finishes = new Finishes(shading);
    this.placeholder = new Model(placeholder(), (map) => this.holdPicture(map), true);
    this.restorations = screen.restorations;
  }

  /** To draw it, make a `ModelBatch`, which holds it for you. */
  hold(path: string): Held<Model> {
    return this.models.hold({ path });
  }

  holdPicture(sampling: Sampling): Held<Texture> {
    return this.pictures.hold(sampling);
  }

  update(assets: Assets, elapsedS: number): void {
    this.assets = assets;
    // No copy of a picture is kept, so what the browser throws away must be decoded again.
    if (this.restorations !== this.screen.restorations) this.pictures.forget();
    this.restorations = this.screen.restorations;
    this.models.update(assets, elapsedS);
    this.pictures.update(assets, elapsedS);
  }

  prepareToDraw(material: ShaderMaterial, model: Model, surface: Surface): void {
    this.finishes.apply(material, model, surface, this.assets);
  }

  dispose(): void {
    this.models.forget();
    this.pictures.forget();
    this.decoder.stop("the world has closed");
    for (const part of [...this.unfinished, this.placeholder, this.finishes]) part.dispose();
    this.unfinished.clear();
  }

  private async makeModel(bytes: Uint8Array<ArrayBuffer>): Promise<Model> {
    const model = new Model(await this.decoder.model(bytes), (map) => this.holdPicture(map));
    return this.upload(model, URGENCY.models, this.fillBuffers(model));
  }

  private async makePicture(bytes: Uint8Array<ArrayBuffer>, sampling: Sampling): Promise<Texture> {
    const image = await this.decoder.image(bytes, this.screen.maxTexels);
    const texture = emptyTexture(image, sampling);
    // In software it would make textured ground several times slower to draw.
    if (!this.screen.staysSharp) texture.anisotropy = 1;
    const steps = fillTexture(texture, image, this.screen.renderer);
    return this.upload(texture, URGENCY.textures, steps);
  }

  private async upload<T extends Model | Texture>(
    value: T,
    urgency: number,
    steps: Iterable<unknown>,
  ): Promise<T> {
    this.unfinished.add(value);
    await new Promise<void>((done) => this.budget.add(urgency, andThen(steps, done)));
    this.unfinished.delete(value);
    return value;
  }

  /** three.js uploads a mesh's buffers when it is in a scene, even if its material hides it. */
  private *fillBuffers({ surfaces, rig }: Model) {
    const { renderer } = this.screen;
    for (const { geometry } of surfaces) {
      const mesh = new Mesh(geometry, UNSEEN);
      mesh.frustumCulled = false;
      const attributes = Object.entries(geometry.attributes);
      geometry.attributes = {};
      for (const [name, attribute] of attributes) {
        geometry.setAttribute(name, attribute);
        const { autoClear } = renderer;
        renderer.autoClear = false;
        renderer.render(mesh, new Camera());
        renderer.autoClear = autoClear;
        yield;
      }
    }
    if (rig) renderer.initTexture(rig);
  }

  private discard(value: Model | Texture): void {
    this.unfinished.add(value);
    this.budget.add(URGENCY.disposal, () => this.unfinished.delete(value) && value.dispose());
  }
}

function* andThen(steps: Iterable<unknown>, done: () => void) {
  yield* steps;
  done();
}
