// Starts the viewer: joins the world that served the page, and wires up controls and drawing.
import { readAddress } from "./address.js";
import { Chat } from "./chat/chat.js";
import { Connection } from "./connection.js";
import { Actions } from "./controls/actions.js";
import { device, watchDevices } from "./controls/device.js";
import { Gaze } from "./controls/gaze.js";
import { Keys } from "./controls/keys.js";
import { Pad } from "./controls/pad/pad.js";
import { Prompts } from "./controls/prompts.js";
import { Steering } from "./controls/steering.js";
import { showTouchControls } from "./controls/touch/touch.js";
import { Cues } from "./effects/cues.js";
import { Sounds } from "./effects/sounds.js";
import { ModuleLoader } from "./extension/loader.js";
import { showCrosshair } from "./hud/crosshair.js";
import { showScriptFaults } from "./hud/faults.js";
import { Help } from "./hud/help.js";
import { Labels } from "./hud/labels.js";
import { Maps } from "./hud/map/maps.js";
import { notify } from "./hud/notice.js";
import { Overlay } from "./hud/overlay.js";
import { find } from "./hud/page.js";
import { Prompt } from "./hud/prompt.js";
import { offerQualities, offerTelemetry } from "./hud/settings.js";
import { Texts } from "./hud/texts.js";
import { showVeil } from "./hud/veil.js";
import { Identity } from "./identity/identity.js";
import { logInFromAddress } from "./identity/jwt.js";
import { showPanels } from "./panels/panels.js";
import { offerPeerMode } from "./peers/consent.js";
import { QUALITIES, rememberedQuality } from "./quality.js";
import { Markers } from "./quests/markers.js";
import { Screen } from "./scene/screen.js";
import { Staging } from "./scene/staging/staging.js";
import { mirrorVantage, playersVantage, type Vantage } from "./scene/vantage.js";
import { View } from "./scene/view.js";
import { FrameMeter } from "./telemetry/frames.js";
import { assetFaultListeners } from "./world/faults.js";

/** With no world to draw, frames are only for the camera and a client module. */
const UNDRAWN_FRAME_MS = 50;

const address = readAddress(new URL(location.href));
const canvas = find("view", HTMLCanvasElement);
const identity = await Identity.claim(new URL(address.serverUrl).pathname, address.name);
const loginFailure = await logInFromAddress(address.serverUrl, identity);
const connection = new Connection(address, identity);

watchDevices();
const gaze = new Gaze(canvas, connection);
const keys = new Keys(canvas, () => device.current !== "touch" && !gaze.awaitsCapture);
const cues = new Cues(connection);
const prompts = new Prompts();
const steering = new Steering(connection, keys, gaze);
const actions = new Actions(connection, keys, gaze, steering, cues, prompts);

const overlay = new Overlay(connection);
const help = new Help(connection);
const labels = new Labels(connection);
const markers = new Markers();
const prompt = new Prompt(connection, prompts, keys, help);
const texts = new Texts();
const staging = new Staging();
const desk = showPanels(connection, new Chat(connection), keys, help, staging);
desk.loginFailure = loginFailure;
new Pad(keys, gaze, steering, help, desk).watch();
showTouchControls(connection, keys, steering, help, prompt);
showCrosshair(connection, gaze);
showScriptFaults(connection);
offerTelemetry();
offerPeerMode(connection);
assetFaultListeners.add(notify);

const sounds = new Sounds(connection, gaze);
cues.onCue.push((cue) => texts.add(cue));
cues.onCue.push(({ effect, to }) => effect.sound && sounds.play(effect.sound, to.atM));
keys.listen((code, down) => {
  if (code !== "KeyM" || !down || !help.isFree("M")) return false;
  sounds.muted = !sounds.muted;
  notify(sounds.muted ? "Sound off" : "Sound on");
  return true;
});

const services = { actions, gaze, keys, help, sounds, prompts, desk, staging };
const loader = new ModuleLoader(connection, services);
const screen = address.draw === "off" ? undefined : Screen.open(canvas, address.draw === "sharp");
find("no-webgl", HTMLElement).hidden = address.draw === "off" || screen !== undefined;
void runFrames(screen && openView(screen));

function openView(screen: Screen): View {
  const quality = address.quality ?? rememberedQuality() ?? (screen.staysSharp ? "medium" : "low");
  const view = new View(screen, QUALITIES[quality], staging);
  view.follow(cues);
  offerQualities(view, quality);
  return view;
}

async function runFrames(view: View | undefined): Promise<void> {
  const maps = view && new Maps(keys, help);
  const meter = new FrameMeter();
  document.addEventListener("visibilitychange", () => meter.restart());
  let lastMs = performance.now();
  let mirror: Vantage | undefined;
  for (;;) {
    await new Promise(view ? requestAnimationFrame : (due) => setTimeout(due, UNDRAWN_FRAME_MS));
    // Poses are for the present, so speeds must be too: a frame's own timestamp can be long past.
    const nowMs = performance.now();
    const elapsedS = Math.max(nowMs - lastMs, 1) / 1000;
    lastMs = nowMs;
    gaze.advance(elapsedS);
    mirror = staging.triedOn && (mirror ?? mirrorVantage(connection.client, gaze));
    const vantage = mirror ?? playersVantage(connection.client, gaze);
    const sight = await view?.draw(connection.client, vantage, elapsedS);
    markers.place(connection.client, sight);
    labels.place(sight, elapsedS);
    prompt.place(sight);
    texts.place(sight);
    const isStalled = showVeil(connection.client, sight);
    if (sight) maps?.draw(connection.client, sight, gaze.yaw);
    canvas.classList.toggle("submerged", sight?.isSubmerged === true);
    loader.frame(sight?.camera, elapsedS);
    if (sight) overlay.countFrame();
    if (sight && !document.hidden) meter.count(connection.client, performance.now(), isStalled);
  }
}
