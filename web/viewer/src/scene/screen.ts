// Gets frames onto the canvas without holding up the thread that input and networking share.
//
// With no GPU, a browser stops the page until a visible canvas's frame is drawn, which can take
// half a second. So there, frames are drawn on a hidden canvas and copied once they are done. Slow
// frames are also drawn smaller, and stretched.
import {
  Camera,
  MathUtils,
  type PerspectiveCamera,
  type Scene,
  type Texture,
  WebGLRenderer,
  type WebGLRenderTarget,
} from "three";

/** Without a GPU the ratio steps down after a slow frame, and up after a quick one. */
const SOFTWARE = { leastRatio: 0.5, step: 0.125, slowMs: 140, quickMs: 60, maxTexels: 2048 };

export class Screen {
  readonly renderer: WebGLRenderer;
  /** Counts the times that the browser has thrown away all that was baked. */
  restorations = 0;
  /** With a GPU, the most pixels that are drawn for each CSS pixel. */
  maxRatio = 1;
  private softwareRatio: number;

  private constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly gl: WebGL2RenderingContext,
    /** Present when frames are drawn on a hidden canvas. */
    private readonly copier: CanvasRenderingContext2D | null,
    /** False where detail is given up for speed. */
    readonly staysSharp = true,
  ) {
    this.softwareRatio = staysSharp ? 1 : SOFTWARE.leastRatio;
    this.renderer = new WebGLRenderer({ canvas: gl.canvas, context: gl });
    gl.canvas.addEventListener("webglcontextrestored", () => (this.restorations += 1));
  }

  /** Returns nothing where WebGL 2 is missing. */
  static open(canvas: HTMLCanvasElement, staysSharp: boolean): Screen | undefined {
    const hidden = document.createElement("canvas");
    const hiddenGl = hidden.getContext("webgl2", { preserveDrawingBuffer: true });
    if (!hiddenGl) return undefined;
    if (isSoftware(hiddenGl))
      return new Screen(canvas, hiddenGl, canvas.getContext("2d"), staysSharp);
    hiddenGl.getExtension("WEBGL_lose_context")?.loseContext();
    const gl = canvas.getContext("webgl2");
    return gl ? new Screen(canvas, gl, null) : undefined;
  }

  /** Pixels drawn for each CSS pixel. */
  get ratio(): number {
    return this.copier ? this.softwareRatio : Math.min(devicePixelRatio, this.maxRatio);
  }

  /** The longest side that a baked texture should have. */
  get maxTexels(): number {
    return this.staysSharp ? this.renderer.capabilities.maxTextureSize : SOFTWARE.maxTexels;
  }

  /** Hands a texture to the GPU now, and not in the frame that first draws with it. */
  upload(texture: Texture): void {
    this.renderer.initTexture(texture);
  }

  /** Draws into a texture. */
  bake(scene: Scene, target: WebGLRenderTarget, camera = new Camera()): void {
    this.renderer.setRenderTarget(target);
    this.renderer.render(scene, camera);
    this.renderer.setRenderTarget(null);
  }

  /**
   * Resolves when the frame is on the canvas. With a GPU that is at once, and without one
   * `meanwhile` is called in each of the browser's frames until then.
   */
  async show(scene: Scene, lens: PerspectiveCamera, meanwhile: () => void): Promise<void> {
    const { canvas, gl, copier, ratio } = this;
    const width = Math.max(Math.round(canvas.clientWidth * ratio), 1);
    const height = Math.max(Math.round(canvas.clientHeight * ratio), 1);
    const fits = (target: { width: number; height: number }) =>
      target.width === width && target.height === height;
    if (!fits(gl.canvas)) this.renderer.setSize(width, height, false);
    this.renderer.render(scene, lens);
    if (!copier) return;

    const startMs = performance.now();
    await untilDrawn(gl, meanwhile);
    if (!this.staysSharp) this.adaptRatio(performance.now() - startMs);
    if (!fits(canvas)) Object.assign(canvas, { width, height });
    copier.drawImage(gl.canvas, 0, 0);
  }

  private adaptRatio(frameMs: number): void {
    const { leastRatio, step, slowMs, quickMs } = SOFTWARE;
    const change = step * (Number(frameMs < quickMs) - Number(frameMs > slowMs));
    this.softwareRatio = MathUtils.clamp(this.softwareRatio + change, leastRatio, 1);
  }
}

function isSoftware(gl: WebGL2RenderingContext): boolean {
  const key = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
  return /swiftshader|llvmpipe|software|basic render/i.test(gl.getParameter(key));
}

async function untilDrawn(gl: WebGL2RenderingContext, meanwhile: () => void): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  if (!fence) return;
  gl.flush();
  while (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) {
    await new Promise(requestAnimationFrame);
    meanwhile();
  }
  gl.deleteSync(fence);
}
