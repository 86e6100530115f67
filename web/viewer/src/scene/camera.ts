// The camera: in the avatar's eyes, or behind it and clear of the ground and of walls.
import type { Vec3 } from "@throng/client";
import { Frustum, MathUtils, Matrix4, PerspectiveCamera, Sphere, Vector3 } from "three";
import type { Gaze } from "../controls/gaze.js";
import { directionOf } from "../controls/viewpoint.js";

const FIELD_OF_VIEW_DEGREES = { orbit: 55, shoulder: 60, chase: 65, eyes: 70 };
/** Over distance. A phone that is held upright would otherwise see little but the avatar. */
const LEAST_HALF_WIDTH = 0.36;
const FOCUS_ABOVE_FEET_M = 1.7;
const CLEARANCE_M = { ground: 0.6, walls: 0.25 };
/** How far the view may tilt above the avatar when the ground has pushed the camera up. */
const MAX_TILT = 0.22;
const MAX_BOOM_PITCH = 1.5;
const MAX_FOCUS_LAG_M = 1;
const EASING_PER_S = 10;
/** Steps and crouches are softened, but so briefly that the crosshair stays true. */
const PIVOT = { easingPerS: 25, maxLagM: 0.5 };
const PROBES = 12;
/** A panel takes the right of a wide window, and the lower half of one under `narrowPx`. */
const PORTRAIT = { aboveFeetM: 1, pitch: -0.12, panelPx: 360, narrowPx: 640 };

type Look = Pick<Gaze, "yaw" | "pitch" | "distanceM" | "viewpoint">;

/** How far a line goes before something fixed stops it. */
export type Clearance = (from: Vec3, to: Vec3) => number;

/** What the camera needs of the land. */
export interface Grounds {
  /** Where it looks until it has seen an avatar. */
  readonly middleM: Vec3;
  /** Nothing is drawn further off than this. */
  readonly farM: number;
  /** The height that it stays above. */
  surfaceM(x: number, z: number): number;
}

export class Camera {
  /** It only ever turns: the world is drawn relative to `eyeM`. */
  readonly lens = new PerspectiveCamera();
  readonly eyeM = new Vector3();
  readonly focusM = new Vector3();
  /** Above 1 it narrows the field of view. */
  magnification = 1;
  private distanceM: number | undefined;
  /** The share of its boom that walls leave it. */
  private room = 1;
  /** What the ground adds to the pitch that the player asked for. */
  private lift = 0;
  private widthPx = 1;
  private heightPx = 1;
  private ratio = 1;
  private readonly frustum = new Frustum();
  private readonly toClip = new Matrix4();
  private readonly sphere = new Sphere();

  constructor(private readonly grounds: Grounds) {
    this.focusM.copy(grounds.middleM).y += FOCUS_ABOVE_FEET_M;
  }

  /** The angle that one drawn pixel spans. */
  get radiansPerPx(): number {
    return MathUtils.degToRad(this.lens.fov) / this.heightPx / this.ratio;
  }

  /** In CSS pixels, each of which is drawn with `ratio` pixels a side. */
  resize(widthPx: number, heightPx: number, ratio: number): void {
    this.ratio = ratio;
    this.widthPx = widthPx;
    this.heightPx = heightPx;
  }

  /** Keeps an avatar in sight. With none it stays about the place where it last saw one. */
  orbit(avatar: Vec3 | undefined, look: Look, clearM: Clearance, elapsedS: number): void {
    const { focusM, eyeM } = this;
    const easing = 1 - Math.exp(-EASING_PER_S * elapsedS);
    if (avatar) this.focusOn(avatar, FOCUS_ABOVE_FEET_M, MAX_FOCUS_LAG_M, easing);
    const distanceM = this.zoom(look, easing);

    const neededLift = Math.max(this.lowestClearPitch(look.yaw, distanceM) + look.pitch, 0);
    this.lift = MathUtils.lerp(this.lift, neededLift, easing);
    const boomPitch = Math.min(this.lift - look.pitch, MAX_BOOM_PITCH);
    eyeM.setFromSphericalCoords(distanceM, Math.PI / 2 - boomPitch, look.yaw + Math.PI);
    eyeM.add(focusM);
    this.stayAboveGround(CLEARANCE_M.ground);

    const pitchToFocus = Math.asin((focusM.y - eyeM.y) / eyeM.distanceTo(focusM));
    this.stayBeforeWalls(look.yaw, clearM, easing);
    this.stayAboveGround(CLEARANCE_M.walls);
    this.aim(look, Math.min(look.pitch, pitchToFocus + MAX_TILT));
  }

  /** Looks exactly along the gaze through `pivotM`, from the pivot itself or from behind it. */
  sight(pivotM: Vec3, look: Look, clearM: Clearance, elapsedS: number): void {
    const easing = 1 - Math.exp(-EASING_PER_S * elapsedS);
    this.focusOn(pivotM, 0, PIVOT.maxLagM, 1 - Math.exp(-PIVOT.easingPerS * elapsedS));
    const distanceM = this.zoom(look, look.viewpoint === "eyes" ? 1 : easing);
    this.eyeM.copy(this.focusM).addScaledVector(directionOf(look), -distanceM);
    if (distanceM > CLEARANCE_M.walls) this.stayBeforeWalls(look.yaw, clearM, easing);
    this.aim(look, look.pitch);
  }

  /** Shows all of a figure, in the part of the window that a panel leaves. */
  portray({ x, y, z }: Vec3, yaw: number, clearM: Clearance, elapsedS: number): void {
    const { aboveFeetM, pitch, panelPx, narrowPx } = PORTRAIT;
    const isNarrow = this.widthPx < narrowPx;
    const look: Look = { yaw, pitch, distanceM: isNarrow ? 4.6 : 3.3, viewpoint: "orbit" };
    this.sight({ x, y: y + aboveFeetM, z }, look, clearM, elapsedS);
    const halfHeight = Math.tan(MathUtils.degToRad(this.lens.fov / 2));
    const aside = isNarrow ? 0 : Math.atan((halfHeight * panelPx) / this.heightPx);
    this.aim({ ...look, yaw: yaw - aside }, pitch - (isNarrow ? Math.atan(halfHeight * 0.4) : 0));
  }

  /** Whether any of a sphere about a point above `feet` is within the frame. */
  frames(feet: Vec3, aboveM: number, radiusM: number): boolean {
    this.sphere.center.set(feet.x, feet.y + aboveM, feet.z).sub(this.eyeM);
    this.sphere.radius = radiusM;
    return this.frustum.intersectsSphere(this.sphere);
  }

  /** Returns false for a point outside the frame. `out.z` is how far ahead of the eye it is. */
  toScreenPx(feet: Vec3, aboveM: number, out: Vector3): boolean {
    out.set(feet.x, feet.y + aboveM, feet.z).sub(this.eyeM);
    const aheadM = -out.applyMatrix4(this.lens.matrixWorldInverse).z;
    const { x, y } = out.applyMatrix4(this.lens.projectionMatrix);
    out.set(((1 + x) / 2) * this.widthPx, ((1 - y) / 2) * this.heightPx, aheadM);
    return aheadM > 0 && Math.max(Math.abs(x), Math.abs(y)) <= 1;
  }

  /** Only the height lags, which softens jumps and bumps without making steering feel late. */
  private focusOn({ x, y, z }: Vec3, aboveM: number, maxLagM: number, easing: number): void {
    const lagM = MathUtils.clamp(this.focusM.y - y - aboveM, -maxLagM, maxLagM);
    this.focusM.set(x, y + aboveM + lagM * (1 - easing), z);
  }

  private zoom({ distanceM }: Look, easing: number): number {
    return (this.distanceM = MathUtils.lerp(this.distanceM ?? distanceM, distanceM, easing));
  }

  private stayAboveGround(clearanceM: number): void {
    const { eyeM } = this;
    eyeM.y = Math.max(eyeM.y, this.grounds.surfaceM(eyeM.x, eyeM.z) + clearanceM);
  }

  /** Comes in at once and goes back out gently. Four rays keep the frame's corners out of walls. */
  private stayBeforeWalls(yaw: number, clearM: Clearance, easing: number): void {
    const { eyeM, focusM } = this;
    const { walls } = CLEARANCE_M;
    const boomM = eyeM.distanceTo(focusM);
    let roomM = boomM;
    for (const [aside, up] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]) {
      const end = new Vector3(Math.cos(yaw) * aside, up, -Math.sin(yaw) * aside).setLength(walls);
      end.add(eyeM).lerp(focusM, -walls / boomM);
      roomM = Math.min(roomM, clearM(focusM, end) - walls);
    }
    const room = Math.max(roomM, 0) / boomM;
    this.room = Math.min(MathUtils.lerp(this.room, room, easing / 2), room);
    eyeM.lerp(focusM, 1 - this.room);
  }

  private lowestClearPitch(yaw: number, distanceM: number): number {
    const { focusM } = this;
    let pitch = -Math.PI / 2;
    for (let probe = 1; probe <= PROBES; probe++) {
      const backM = (distanceM * probe) / PROBES;
      const [x, z] = [focusM.x - Math.sin(yaw) * backM, focusM.z - Math.cos(yaw) * backM];
      const riseM = this.grounds.surfaceM(x, z) + CLEARANCE_M.ground - focusM.y;
      pitch = Math.max(pitch, Math.atan2(riseM, backM));
    }
    return pitch;
  }

  private aim({ yaw, viewpoint }: Look, pitch: number): void {
    const { lens, eyeM } = this;
    const altitudeM = eyeM.y - this.grounds.surfaceM(eyeM.x, eyeM.z);
    lens.rotation.set(pitch, yaw + Math.PI, 0, "YXZ");
    lens.aspect = this.widthPx / this.heightPx;
    const leastDegrees = 2 * MathUtils.radToDeg(Math.atan(LEAST_HALF_WIDTH / lens.aspect));
    lens.fov = Math.max(FIELD_OF_VIEW_DEGREES[viewpoint], leastDegrees) / this.magnification;
    // The further the near plane, the finer the depth of distant hills.
    const nearM = Math.min(altitudeM * 0.1, eyeM.distanceTo(this.focusM) * 0.02);
    lens.near = MathUtils.clamp(nearM, 0.12, 2);
    lens.far = this.grounds.farM;
    lens.updateProjectionMatrix();
    lens.updateMatrixWorld();
    this.toClip.multiplyMatrices(lens.projectionMatrix, lens.matrixWorldInverse);
    this.frustum.setFromProjectionMatrix(this.toClip);
  }
}
