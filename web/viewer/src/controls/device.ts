// Which of a keyboard, a pad and a touch screen the player used last. CSS reads it from the body.
import type { Device } from "@throng/client/viewer";
import { isTextField } from "./keys.js";

export const device = { current: "keyboard" as Device, onChange: [] as (() => void)[] };

export function noteDevice(used: Device): void {
  if (document.body.dataset.device === used) return;
  document.body.dataset.device = device.current = used;
  for (const listener of device.onChange) listener();
}

export function watchDevices(): void {
  noteDevice(matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard");
  addEventListener(
    "pointerdown",
    ({ pointerType }) => noteDevice(pointerType === "mouse" ? "keyboard" : "touch"),
    true,
  );
  // A keyboard on the screen sends keys too, but only to a field.
  addEventListener("keydown", ({ target }) => isTextField(target) || noteDevice("keyboard"), true);
}
