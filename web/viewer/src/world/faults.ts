// Says that an asset cannot be used: briefly to whoever watches, and lastingly in the console.

export const assetFaultListeners = new Set<(message: string) => void>();

export function reportAssetFault(kind: "model" | "image" | "sound", path: string, reason: string) {
  const message = `The ${kind} ${path} cannot be loaded: ${reason}`;
  console.error(message);
  for (const listener of assetFaultListeners) listener(message);
}
