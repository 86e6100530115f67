// The thread that decodes models and images. It alone has the glTF loader.
import type { DecodedImage, DecodedModel, Reply, Request } from "./decoded.js";
import { decodeModel } from "./gltf.js";

const STRIP_PIXELS = 256 * 256;
const AS_STORED = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;

addEventListener("message", async ({ data }: MessageEvent<Request & { id: number }>) => {
  const reply = (message: Reply, transfer: Transferable[]) => postMessage(message, { transfer });
  const { id } = data;
  try {
    if (data.kind === "model") {
      const decoded = await decodeModel(data.bytes);
      reply({ id, decoded }, buffersOf(decoded));
    } else {
      const decoded = await decodeImage(data.bytes, data.maxTexels);
      reply({ id, decoded }, [...decoded.strips]);
    }
  } catch (error) {
    reply({ id, error: error instanceof Error ? error.message : String(error) }, []);
  }
});

function buffersOf({ surfaces, rig }: DecodedModel): Transferable[] {
  const arrays = surfaces.flatMap(({ indices, attributes }) => [
    indices,
    ...Object.values(attributes).map(({ values }) => values),
  ]);
  return [...arrays, ...(rig ? [rig.matrices] : [])].map(({ buffer }) => buffer as ArrayBuffer);
}

async function decodeImage(bytes: BlobPart, maxTexels: number): Promise<DecodedImage> {
  const whole = await shrunk(await createImageBitmap(new Blob([bytes]), AS_STORED), maxTexels);
  const { width, height } = whole;
  const rows = Math.ceil(STRIP_PIXELS / width);
  const strips = [];
  for (let top = 0; top < height; top += rows) {
    const left = Math.min(rows, height - top);
    strips.push(await createImageBitmap(whole, 0, top, width, left, AS_STORED));
  }
  whole.close();
  return { width, height, strips };
}

async function shrunk(image: ImageBitmap, maxTexels: number): Promise<ImageBitmap> {
  const share = maxTexels / Math.max(image.width, image.height);
  if (share >= 1) return image;
  const smaller = await createImageBitmap(image, {
    ...AS_STORED,
    resizeWidth: Math.max(Math.round(image.width * share), 1),
    resizeHeight: Math.max(Math.round(image.height * share), 1),
    resizeQuality: "high",
  });
  image.close();
  return smaller;
}
