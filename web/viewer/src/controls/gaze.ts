// Where the player looks: the mouse turns the camera, captured or by dragging, and the wheel zooms.
import type { Client, EntityId } from "@throng/client";
import { MathUtils } from "three";
import type { Connection } from "../connection.js";
import { device } from "./device.js";
import { aims, turnBetween, type Viewpoint, viewpointOf } from "./viewpoint.js";

const RADIANS_PER_PX = { dragged: 0.005, captured: 0.0022 };
const ZOOM_PER_PX = 0.0015;
/** By `WheelEvent.deltaMode`: pixels, lines and pages. */
const PX_PER_WHEEL_UNIT = [1, 32, 400];
/** A chase camera swings back behind the vehicle once the mouse has rested this long. */
const CHASE = { restMs: 1_200, easingPerS: 3.5 };

type Range = [least: number, start: number, most: number];
const LIMITS: Record<Viewpoint, { pitch: Range; distanceM: Range }> = {
  orbit: { pitch: [-1.45, -0.24, 0.6], distanceM: [2.5, 8, 150] },
  shoulder: { pitch: [-1.4, -0.08, 1.2], distanceM: [1.5, 3.5, 12] },
  eyes: { pitch: [-1.5, 0, 1.5], distanceM: [0, 0, 0] },
  chase: { pitch: [-1.2, -0.2, 0.5], distanceM: [4, 7, 30] },
};

export class Gaze {
  /** These two are as in the client's controls. */
  yaw = 0;
  pitch = LIMITS.orbit.pitch[1];
  distanceM = LIMITS.orbit.distanceM[1];
  /** Set by a client module. */
  magnification = 1;
  viewpoint: Viewpoint = "orbit";
  onChange: (() => void) | undefined;
  private followed: EntityId | undefined;
  private turnedAtMs = -Infinity;
  /** Where the browser will not capture the mouse, dragging aims and clicks count. */
  private captureFailed = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly connection: Connection,
  ) {
    this.turnByDragging();
    this.turnByCapturedMouse();
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.zoom(event), { passive: false });
    connection.eachClient((client) => {
      const adapt = () => this.adapt(client);
      client.on("status", adapt);
      client.on("reload", adapt);
      client.on("enter", ({ id }) => id === client.avatar && adapt());
      client.onChange("Stance", ({ id }) => id === client.avatar && adapt());
      client.on("turn", (yaw) => {
        this.yaw = yaw;
        this.onChange?.();
      });
    });
  }

  /** Until then the yaw is not yet the avatar's, and must not be sent. */
  get followsAvatar(): boolean {
    return this.followed !== undefined && this.followed === this.connection.client.avatar;
  }

  get isCaptured(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  /** How far the player has tilted the camera from where it starts. */
  get tilt(): number {
    return this.pitch - LIMITS[this.viewpoint].pitch[1];
  }

  /** Whether the next click will capture the mouse. */
  get awaitsCapture(): boolean {
    return aims(this.connection.client.world) && !this.isCaptured && !this.captureFailed;
  }

  /** Swings a chase camera towards the vehicle's heading. */
  advance(elapsedS: number): void {
    const { client } = this.connection;
    if (this.viewpoint !== "chase" || client.avatar === undefined) return;
    if (performance.now() - this.turnedAtMs < CHASE.restMs) return;
    const easing = 1 - Math.exp(-CHASE.easingPerS * elapsedS);
    this.yaw += turnBetween(this.yaw, client.pose(client.avatar)?.yaw ?? this.yaw) * easing;
    this.pitch = MathUtils.lerp(this.pitch, LIMITS.chase.pitch[1], easing);
  }

  /** In radians, before magnification slows it. */
  turn(right: number, down: number): void {
    const [least, , most] = LIMITS[this.viewpoint].pitch;
    this.pitch = MathUtils.clamp(this.pitch - down / this.magnification, least, most);
    this.yaw -= right / this.magnification;
    this.turnedAtMs = performance.now();
    this.onChange?.();
  }

  /** Steps from where the camera starts to far, to near, and back. */
  stepZoom(): void {
    const [, startM] = LIMITS[this.viewpoint].distanceM;
    const wasFar = this.distanceM > startM * 1.5;
    this.distanceM = wasFar ? startM / 2 : this.distanceM < startM * 0.75 ? startM : startM * 2;
  }

  private adapt(client: Client): void {
    const viewpoint = viewpointOf(client);
    if (viewpoint !== this.viewpoint) {
      this.viewpoint = viewpoint;
      this.pitch = LIMITS[viewpoint].pitch[1];
      this.distanceM = LIMITS[viewpoint].distanceM[1];
    }
    const pose = client.avatar === undefined ? undefined : client.pose(client.avatar);
    if (pose && !this.followsAvatar) {
      this.followed = client.avatar;
      this.yaw = pose.yaw;
    }
    const needsCursor = client.status.state === "closed" || !aims(client.world);
    if (this.isCaptured && needsCursor) document.exitPointerLock();
    this.onChange?.();
  }

  /** One pointer turns, and two pinch. */
  private turnByDragging(): void {
    const { canvas } = this;
    const pointers = new Map<number, PointerEvent>();
    canvas.addEventListener("pointerdown", (event) => {
      if (this.isCaptured) return;
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
    });
    canvas.addEventListener("lostpointercapture", ({ pointerId }) => pointers.delete(pointerId));
    canvas.addEventListener("pointermove", (event) => {
      const last = pointers.get(event.pointerId);
      if (this.isCaptured || !last) return;
      const other = [...pointers.values()].find((each) => each !== last);
      pointers.set(event.pointerId, event);
      if (other) return this.zoomBy(apartPx(last, other) / apartPx(event, other));
      const { dragged } = RADIANS_PER_PX;
      this.turn((event.clientX - last.clientX) * dragged, (event.clientY - last.clientY) * dragged);
    });
  }

  private turnByCapturedMouse(): void {
    const { canvas } = this;
    canvas.addEventListener("click", async () => {
      if (this.isCaptured || device.current === "touch" || !aims(this.connection.client.world))
        return;
      try {
        await canvas.requestPointerLock();
      } catch {
        this.captureFailed = true;
      }
    });
    document.addEventListener("pointerlockchange", () => (this.captureFailed = false));
    canvas.addEventListener("mousemove", ({ movementX, movementY }) => {
      const { captured } = RADIANS_PER_PX;
      if (this.isCaptured) this.turn(movementX * captured, movementY * captured);
    });
  }

  private zoom(event: WheelEvent): void {
    event.preventDefault();
    this.zoomBy(Math.exp(event.deltaY * PX_PER_WHEEL_UNIT[event.deltaMode] * ZOOM_PER_PX));
  }

  private zoomBy(factor: number): void {
    const [least, , most] = LIMITS[this.viewpoint].distanceM;
    this.distanceM = MathUtils.clamp(this.distanceM * factor, least, most);
  }
}

function apartPx(one: PointerEvent, other: PointerEvent): number {
  return Math.max(Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY), 1);
}
