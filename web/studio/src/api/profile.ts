// What the server says of where its time, bytes and memory go.
import type { Client, Traffic } from "./live.js";

export interface Tick {
  tick: number;
  time_ms: number;
  /** Microseconds, in the order of the profile's `systems`. They add up to the whole tick. */
  systems: number[];
  /** The eight that took longest. Their time is a part of their systems'. */
  handlers: [name: string, calls: number, us: number][];
}

export interface Handler {
  name: string;
  /** Where it is written, unless that is in Rust. */
  place: { file: string; line: number } | null;
  /** Since the scripts last loaded. */
  calls: number;
  total_us: number;
  worst_us: number;
}

export type Checks = "off" | "light" | "full";

export interface SimProfile {
  sim: number;
  node: number;
  lobby: string | null;
  /** Those after the one that was asked for, of the last minute. */
  ticks: Tick[];
  /** The twenty longest since it started, longest first. */
  spikes: Tick[];
  /** By total time, longest first. */
  handlers: Handler[];
  checks: Checks;
  /** How many faults the checks have found. Each kind is in the log. */
  findings: number;
}

export interface Clock {
  is_paused: boolean;
  /** From 0.05 to 1. */
  speed: number;
}

export interface Profile {
  systems: string[];
  /** What one tick may take. */
  period_us: number;
  sims: SimProfile[];
  clock: Clock | null;
}

/** Its traffic is of all clients, estimated from a sample that is taken while this is being asked for. */
export interface Network extends Traffic {
  /** The 1,000 with the longest round trips. */
  clients: Client[];
  client_count: number;
}

export interface Memory {
  /** The parts are estimates, largest first. `resident` is the system's figure, where it gives one. */
  nodes: { node: number; resident: number | null; parts: [name: string, bytes: number][] }[];
}
