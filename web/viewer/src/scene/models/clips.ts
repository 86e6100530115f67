// Chooses among a model's clips, and says which frames to draw as one fades into the next.
import { MathUtils } from "three";
import type { Clip } from "./decoding/decoded.js";

const FADE_S = 0.2;

export type Gait = keyof typeof GAITS;

/** A gait takes a clip with the first of its words that any has, or else the clip of `or`. */
const GAITS = {
  idle: { words: ["idle", "survey", "stand", "rest"] },
  walk: { words: ["walk", "move", "run", "drive"], or: "idle", paceMPerS: 2.5 },
  run: { words: ["run", "sprint", "gallop"], or: "walk", paceMPerS: 6 },
  jump: { words: ["jump", "fly"], playsOnce: true, or: "run" },
  swim: { words: ["swim"], or: "walk" },
  climb: { words: ["climb"], or: "walk" },
  crouch: { words: ["crouch"], or: "idle" },
  sneak: { words: ["sneak", "crouch"], or: "walk" },
  sit: { words: ["sit"], or: "idle" },
  fallen: { words: ["fallen", "death", "die", "dead"], playsOnce: true },
} as const;
const RATE = { least: 0.5, most: 1.8 };

/** One keeps its gait until it is this much slower, so that it does not dither between two. */
const PACES_M_PER_S = { walk: 0.3, run: 4, keptShare: 0.8 };
const STANCES: Record<string, Gait | undefined> = {
  flying: "jump",
  swimming: "swim",
  climbing: "climb",
  driving: "sit",
  fallen: "fallen",
};

interface Rule {
  readonly words: readonly string[];
  readonly or?: Gait;
  /** The speed at which its clip plays as it was made. */
  readonly paceMPerS?: number;
  readonly playsOnce?: boolean;
}

export interface Play extends Pick<Rule, "paceMPerS" | "playsOnce"> {
  readonly clip: Clip;
}

export class Repertoire {
  private readonly byName = new Map<string, Play>();
  private readonly byGait = new Map<Gait, Play | undefined>();

  constructor(private readonly clips: readonly Clip[]) {
    const gaits = Object.keys(GAITS) as Gait[];
    for (const gait of gaits) this.byGait.set(gait, this.find(GAITS[gait]));
    for (const clip of clips) {
      const playsOnce = GAITS.fallen.words.some((word) => hasWord(clip, word));
      this.byName.set(clip.name.toLowerCase(), { clip, playsOnce });
    }
    // A windmill or a flag has one clip, under any name, and it should just play.
    if (clips.length > 0 && gaits.every((gait) => !this.byGait.get(gait))) {
      const always = { clip: clips[0] };
      for (const gait of gaits) if (gait !== "fallen") this.byGait.set(gait, always);
    }
  }

  named(name: string): Play | undefined {
    return this.byName.get(name.toLowerCase());
  }

  of(gait: Gait): Play | undefined {
    return this.byGait.get(gait);
  }

  private find({ words, or, paceMPerS, playsOnce }: Rule): Play | undefined {
    for (const word of words) {
      // Of `Walk` and `Walk_Backwards`, the plainer name is meant.
      const [clip] = this.clips
        .filter((each) => hasWord(each, word))
        .sort((a, b) => a.name.length - b.name.length);
      if (clip) return { clip, paceMPerS, playsOnce: playsOnce && word !== "fly" };
    }
    return or && this.find(GAITS[or]);
  }
}

/** Where one drawn model is in its clips. With none it is at rest, which is frame 0. */
export class Animator {
  frame = 0;
  fadingFrame = 0;
  fadingShare = 0;
  /** Of the version of the model that its frames are in. */
  repertoire: Repertoire | undefined;
  private clip: Clip | undefined;

  /** `progress` is the share of its clip that has played: a crowd starts out of step. */
  constructor(private progress: number) {}

  advance(repertoire: Repertoire, play: Play | undefined, rate: number, elapsedS: number): void {
    this.fadingShare = Math.max(this.fadingShare - elapsedS / FADE_S, 0);
    if (repertoire !== this.repertoire) {
      // Frames of another version of the model mean nothing in this one.
      this.fadingShare = 0;
      if (play?.playsOnce) this.progress = 1;
    } else if (play?.clip !== this.clip) {
      if (this.fadingShare < 0.5) this.fadingFrame = Math.round(this.frame);
      this.fadingShare = 1;
      this.progress = 0;
    }
    this.repertoire = repertoire;
    this.clip = play?.clip;
    if (!play) return void (this.frame = 0);
    const { seconds } = play.clip;
    const progress = this.progress + (seconds > 0 ? (rate * elapsedS) / seconds : 0);
    this.progress = play.playsOnce ? Math.min(progress, 1) : MathUtils.euclideanModulo(progress, 1);
    this.frame = frameOf(play.clip, this.progress);
  }
}

export function gaitOf(stance: string, speedMPerS: number, last: Gait): Gait {
  const { walk, run, keptShare } = PACES_M_PER_S;
  const isMoving = speedMPerS > walk * (last === "idle" || last === "crouch" ? 1 : keptShare);
  if (stance === "crouching") return isMoving ? "sneak" : "crouch";
  const isRunning = speedMPerS > run * (last === "run" ? keptShare : 1);
  return STANCES[stance] ?? (isRunning ? "run" : isMoving ? "walk" : "idle");
}

export function frameOf({ firstFrame, lastFrame }: Clip, progress: number): number {
  return firstFrame + (lastFrame - firstFrame) * progress;
}

/** How fast a clip must play for the feet to keep up with the ground. */
export function rateOf(play: Play | undefined, speedMPerS: number): number {
  if (play?.paceMPerS === undefined) return 1;
  return MathUtils.clamp(speedMPerS / play.paceMPerS, RATE.least, RATE.most);
}

/** `Armature|WalkFast` has words that begin with "walk" and "fast", and `Drunk` has no "run". */
function hasWord({ name }: Clip, word: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return words.split(/[^a-z]+/).some((each) => each.startsWith(word));
}
