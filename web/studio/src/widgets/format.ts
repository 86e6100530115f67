// Numbers and times as people read them.

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const BRIEF = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function count(value: number): string {
  return WHOLE.format(value);
}

/** To three figures. */
export function brief(value: number): string {
  return BRIEF.format(value);
}

export function plural(amount: number, one: string, many = `${one}s`): string {
  return `${count(amount)} ${amount === 1 ? one : many}`;
}

export function percent(share: number): string {
  return `${Number((100 * share).toFixed(share < 0.1 ? 1 : 0))}%`;
}

export function bytes(amount: number): string {
  const units = ["B", "kB", "MB", "GB"];
  let unit = 0;
  for (; amount >= 999.5 && unit < units.length - 1; unit++) amount /= 1000;
  return `${unit === 0 ? count(amount) : brief(amount)} ${units[unit]}`;
}

export function bytesPerS(amount: number): string {
  return `${bytes(amount)}/s`;
}

export function micros(us: number): string {
  if (us < 999.5) return `${Number(us.toFixed(us < 10 ? 1 : 0))} µs`;
  return us < 999_500 ? `${brief(us / 1000)} ms` : `${brief(us / 1e6)} s`;
}

export function seconds(amount: number): string {
  if (amount < 59.95) return `${Number(amount.toFixed(1))} s`;
  const [whole, minutes] = [Math.round(amount), Math.round(amount / 60)];
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function timeOfDay(timeMs: number): string {
  return new Date(timeMs).toTimeString().slice(0, 8);
}

/** In the browser's time zone, as `2026-12-31 08:05:00`. */
export function dateAndTime(timeMs: number): string {
  const local = new Date(timeMs - new Date(timeMs).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace("T", " ");
}

export function coordinates(values: readonly number[], decimals = 1): string {
  return values.map((value) => Number(value.toFixed(decimals))).join(", ");
}
