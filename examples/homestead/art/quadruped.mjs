// A skeleton on four legs, which stands, walks, runs and falls.
import { joint, shift, swing, turn, X, Y, Z } from "./clips.mjs";
import { box, lathe, put, shade, warp } from "./shapes.mjs";

export const LEGS = [
  { name: "left_fore", side: 1, end: 1 },
  { name: "right_fore", side: -1, end: 1 },
  { name: "left_hind", side: 1, end: -1 },
  { name: "right_hind", side: -1, end: -1 },
];

/** Lies along z from `[radius, z]` pairs, with its front raised by `rise` radians. */
export function trunk(colour, at, profile, rise = 0) {
  const narrowed = warp(lathe(colour, 6, profile), ([x, y, z]) => [x * 0.9, y, z]);
  return put(narrowed, at, [Math.PI / 2 - rise, 0, 0]);
}

function leg({ colour, backM, legs }, { name, side, end }) {
  const [x, z, kneeM] = [side * legs.apartM, end * legs.alongM, backM * 0.45];
  const limb = (tone, profile) => put(lathe(tone, 4, profile), [x, 0, z]);
  const haunchM = legs.thickM * (end > 0 ? 1.9 : 2.5);
  return [
    joint(
      name,
      "body",
      [x, backM, z],
      limb(colour, [
        [legs.thickM, kneeM - 0.03],
        [haunchM, backM - 0.05],
        [legs.thickM, backM + 0.1],
      ]),
    ),
    joint(
      `${name}_shin`,
      name,
      [x, kneeM, z],
      limb(shade(colour, 0.85), [
        [legs.thickM * 0.75, 0.03],
        [legs.thickM, kneeM],
      ]),
      box(legs.foot, [x, 0, z + 0.02], [legs.thickM * 1.6, 0.06, legs.thickM * 2.4]),
    ),
  ];
}

/** `leads` has each leg's place in the loop, as a share of it. */
function gait(leads, radians) {
  return LEGS.flatMap(({ name }, index) => {
    const lead = 2 * Math.PI * leads[index];
    return [
      swing(name, X, (at) => radians * Math.sin(at + lead)),
      swing(`${name}_shin`, X, (at) => 1.3 * radians * Math.max(-Math.cos(at + lead), 0)),
    ];
  });
}

export function beast(build, moreClips) {
  const { backM, strideS, body, neck, head, tail } = build;
  const nodes = [
    joint("body", undefined, [0, backM, 0], ...body),
    joint("neck", "body", neck.at, ...neck.parts),
    joint("head", "neck", head.at, ...head.parts.map((faces) => put(faces, head.at))),
    joint("tail", "body", tail.at, ...tail.parts.map((faces) => put(faces, tail.at))),
    ...LEGS.flatMap((which) => leg(build, which)),
  ];
  const wag = swing("tail", Y, (at) => 0.25 * Math.sin(at));
  const onItsSide = [1, 0.8, 0.3, 0.3].map((share) => [0, backM * share, 0]);
  const clips = {
    idle: { seconds: 5, tracks: [swing("neck", Y, (at) => 0.45 * Math.sin(at)), wag] },
    walk: { seconds: strideS, tracks: [...gait([0, 0.5, 0.5, 0], 0.5), wag] },
    run: {
      seconds: strideS * 0.8,
      tracks: [
        ...gait([0, 0.1, 0.5, 0.6], 0.85),
        swing("body", X, (at) => 0.1 * Math.sin(at)),
        shift("body", (at) => [0, backM * (1 - 0.08 * Math.sin(at)), 0]),
        turn("neck", X, 0.3),
        turn("head", X, -0.25),
        turn("tail", X, 0.5),
      ],
    },
    fallen: {
      seconds: 0.5,
      tracks: [turn("body", Z, 0, 0.5, 1.5, 1.5), ["body", "translation", onItsSide]],
    },
    ...moreClips,
  };
  return { nodes, clips, isSkinned: true };
}

/** A lunge, and then a wait as long as the rest of a bite takes. */
export function bite(backM) {
  const lunge = [0, 0.4, 0.15, 0, -0.05, -0.08, -0.05, 0].map((z) => [0, backM * 0.92, z]);
  return {
    seconds: 1.4,
    tracks: [
      ["body", "translation", lunge],
      turn("body", X, 0.08, -0.3, 0, 0.08, 0.1, 0.1, 0.1, 0.08),
      turn("neck", X, 0.4),
      turn("head", X, -0.4, -0.7, 0, -0.3, -0.4, -0.4, -0.4, -0.4),
    ],
  };
}
