// Opens the Studio, signed in by the link's key.
import type { Page } from "playwright-core";
import { newTab } from "./browser.js";

export const STUDIO_KEY = "a-key-for-the-browser-tests";

// Every server that is started from now on takes its link's key from here.
process.env.THRONG_STUDIO_KEY = STUDIO_KEY;

/** `page` is what follows `#/` in its address, such as `heat?event=death`. */
export async function openStudio(url: string, page = "map"): Promise<Page> {
  const tab = await newTab();
  await tab.setViewportSize({ width: 1200, height: 700 });
  await tab.goto(`${url}/studio#key=${STUDIO_KEY}`, { waitUntil: "domcontentloaded" });
  await tab.evaluate((page) => void (location.hash = `#/${page}`), page);
  await tab.getByRole("navigation", { name: "Pages" }).waitFor();
  return tab;
}

/** Presses the button with just this name, in a tab or in a part of one. */
export function click(within: Pick<Page, "getByRole">, name: string): Promise<void> {
  return within.getByRole("button", { name, exact: true }).click();
}
