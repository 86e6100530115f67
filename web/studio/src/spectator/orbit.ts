// The free camera: it turns about a point on the ground, which it can be moved along.
import type { Vec3 } from "@throng/client";
import { type Camera, directionOf, type Vantage } from "@throng/viewer";

const PITCH = { least: -1.55, most: -0.03, step: 0.02 };
const DISTANCE_M = { least: 3, most: 450 };
const CLEARANCE_M = 1;
const SETTLING_PER_S = 8;

export type HeightM = (x: number, z: number) => number | undefined;

export class Orbit implements Vantage {
  /** It starts facing north, as maps do. */
  readonly gaze = { yaw: Math.PI, pitch: -0.65, viewpoint: "orbit" as const, magnification: 1 };
  readonly focusM = { x: 0, y: 0, z: 0 };
  distanceM = 70;
  /** The least and the greatest that the focus has of x, and of z. */
  rangeM: readonly [number, number] = [-16e6, 16e6];
  /** Called when the user moves the focus. */
  onPan: (() => void) | undefined;
  /** At rest it ignores the ground, or a hill that is raised under it would lift the view. */
  private settling: "at once" | "gently" | undefined = "at once";

  constructor(private readonly heightM: HeightM) {}

  goTo(x: number, z: number): void {
    this.focusM.x = clamp(x, ...this.rangeM);
    this.focusM.z = clamp(z, ...this.rangeM);
    this.settling = "at once";
  }

  focusOn({ x, y, z }: Vec3): void {
    Object.assign(this.focusM, { x, y, z });
    this.settling = undefined;
  }

  turn(left: number, up: number): void {
    this.gaze.yaw += left;
    this.gaze.pitch = clamp(this.gaze.pitch + up, PITCH.least, PITCH.most);
  }

  /** In shares of its distance from the focus. */
  pan(right: number, ahead: number): void {
    const { focusM, distanceM, gaze } = this;
    const [sine, cosine] = [Math.sin(gaze.yaw), Math.cos(gaze.yaw)];
    const x = focusM.x + (sine * ahead - cosine * right) * distanceM;
    this.goTo(x, focusM.z + (cosine * ahead + sine * right) * distanceM);
    this.settling = "gently";
    this.onPan?.();
  }

  zoom(factor: number): void {
    this.distanceM = clamp(this.distanceM * factor, DISTANCE_M.least, DISTANCE_M.most);
  }

  place(camera: Camera, _avatar: unknown, elapsedS: number): void {
    this.settle(elapsedS);
    const look = { ...this.gaze, distanceM: this.distanceM };
    while (look.pitch > PITCH.least && this.isBuried(look)) look.pitch -= PITCH.step;
    camera.sight(this.focusM, look, () => Infinity, elapsedS);
  }

  private settle(elapsedS: number): void {
    const { focusM, settling } = this;
    const groundM = this.heightM(focusM.x, focusM.z);
    if (!settling || groundM === undefined) return;
    const easing = settling === "gently" ? 1 - Math.exp(-SETTLING_PER_S * elapsedS) : 1;
    focusM.y += (groundM - focusM.y) * easing;
    if (Math.abs(groundM - focusM.y) < 0.01) this.settling = undefined;
  }

  private isBuried(look: { yaw: number; pitch: number }): boolean {
    const { x, y, z } = directionOf(look).multiplyScalar(-this.distanceM).add(this.focusM);
    return y < (this.heightM(x, z) ?? -Infinity) + CLEARANCE_M;
  }
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
