// Bundles the Studio into index.html and assets/, for the server to embed.
import { defaultClientConditions, defineConfig } from "vite";

export default defineConfig({
  base: "/studio/",
  // This condition resolves `@throng/client` to its source, so the SDK needs no build first.
  resolve: { conditions: ["throng-source", ...defaultClientConditions] },
  build: {
    // The server's Content-Security-Policy allows `data:` addresses only for images.
    assetsInlineLimit: 0,
    // three.js alone is over the default.
    chunkSizeWarningLimit: 1000,
  },
});
