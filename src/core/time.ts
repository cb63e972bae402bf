const UNIT_MS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1_000, ms: 1 } as const;
const PART = /(\d+(?:\.\d+)?)(ms|s|m|h|d)/g;

/** `500ms`, `90s`, `1h30m` in milliseconds. A bare number is no duration: its unit would be a guess. */
export function parseDuration(text: string): number | undefined {
  const written = text.replaceAll(" ", "").toLowerCase();
  if (written === "" || written.replace(PART, "") !== "") return undefined;
  const parts = [...written.matchAll(PART)].map(([, count, unit]) => Number(count) * UNIT_MS[unit as "s"]);
  return Math.round(parts.reduce((sum, part) => sum + part, 0));
}

/** The two largest units: `2d 3h`, `1m 30s`. */
export function formatDuration(ms: number): string {
  if (ms < 1_000) return `${Math.max(0, Math.round(ms))}ms`;
  const counts = [ms / UNIT_MS.d, (ms / UNIT_MS.h) % 24, (ms / UNIT_MS.m) % 60, (ms / UNIT_MS.s) % 60].map(Math.floor);
  const first = counts.findIndex((count) => count > 0);
  return counts.flatMap((count, unit) => (count > 0 && unit <= first + 1 ? `${count}${"dhms"[unit]}` : [])).join(" ");
}

/** A duration from now, the next such time of day (`07:30`, `7pm`), or a date and time in ISO form. */
export function parseMoment(text: string, now: number): number | undefined {
  const duration = parseDuration(text);
  if (duration !== undefined) return now + duration;
  const [, hour, minute, half] = /^(\d{1,2})(?::([0-5]\d))?\s*([ap]m)?$/.exec(text.trim().toLowerCase()) ?? [];
  if (hour !== undefined) {
    if ((!minute && !half) || Number(hour) > (half ? 12 : 23)) return undefined;
    const moment = new Date(now);
    moment.setHours(half ? (Number(hour) % 12) + (half === "pm" ? 12 : 0) : Number(hour), Number(minute ?? 0), 0, 0);
    return moment.getTime() > now ? moment.getTime() : moment.setDate(moment.getDate() + 1);
  }
  // `Date` would take 31 February for a day in March, and a date alone for midnight in UTC.
  const day = text.slice(0, 10);
  if (new Date(day).toJSON()?.slice(0, 10) !== day) return undefined;
  const moment = Date.parse(text === day ? `${day}T00:00` : text);
  return Number.isNaN(moment) ? undefined : moment;
}

export function iso(ms: number): string {
  return new Date(ms).toISOString();
}

/** `2026-03-01 07:30` in the machine's own zone. */
export function localTime(moment: string | number): string {
  const date = new Date(moment);
  return iso(date.getTime() - date.getTimezoneOffset() * UNIT_MS.m)
    .slice(0, 16)
    .replace("T", " ");
}
