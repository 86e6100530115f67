// Reads what a look names as `Component.field`.
import type { Entity, Look, Paint, Value, WorldInfo } from "@throng/client";

/** Looks are read for every entity in every frame, and a world names few fields. */
const splitPaths = new Map<string, string[]>();

export function fieldOf(entity: Entity, path: string): Value | undefined {
  const [component, field] = split(path);
  return entity.components[component]?.[field];
}

/** Empty for a value that has no short form, such as a list. */
export function textOf(value: Value | undefined): string {
  if (typeof value === "number") return String(Number(value.toFixed(2)));
  return typeof value === "string" || typeof value === "boolean" ? String(value) : "";
}

/** How full a number field is, from 0 to 1 of its declared maximum. */
export function shareOf(world: WorldInfo, entity: Entity, path: string): number | undefined {
  const [component, name] = split(path);
  const field = world.components.get(component)?.fields.find((each) => each.name === name);
  const value = fieldOf(entity, path);
  if (typeof value !== "number" || (field?.type !== "int" && field?.type !== "number")) return;
  return field.max > 0 ? Math.min(Math.max(value / field.max, 0), 1) : 0;
}

/** Whether a part's `Component.field=value` holds. */
export function holds(entity: Entity, condition: string): boolean {
  return String(fieldOf(entity, condition)) === split(condition)[2];
}

export function colourOf(entity: Entity, paint: Paint | undefined): string | undefined {
  if (typeof paint !== "object") return paint;
  return chosenBy(entity, paint.by, paint.colours);
}

export function modelOf(entity: Entity, { model, models }: Look): string | undefined {
  return (models && chosenBy(entity, models.by, models.files)) ?? model;
}

function chosenBy(entity: Entity, path: string, options: Readonly<Record<string, string>>) {
  const value = String(fieldOf(entity, path));
  return Object.hasOwn(options, value) ? options[value] : undefined;
}

function split(path: string): string[] {
  let parts = splitPaths.get(path);
  if (!parts) {
    parts = /^([^.]*)\.([^=]*)(?:=(.*))?$/s.exec(path)?.slice(1) ?? [];
    splitPaths.set(path, parts);
  }
  return parts;
}
