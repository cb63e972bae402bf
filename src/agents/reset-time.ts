import { DateTime, Info } from "luxon";
import { loose, unwrap } from "./wrapped-text.js";

const UNIT_MS = { w: 604_800_000, d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
/** Clock times are stated to the minute, so one that has only just passed means now and not tomorrow. */
const JUST_PASSED_MS = 120_000;

const CUE = "(?:again|resets?|retry-after:|retry|wait|available)";
const UNIT = "(milliseconds?|ms|weeks?|days?|hours?|hrs?|minutes?|mins?|seconds?|secs?|[wdhms](?![a-z]))";
const AMOUNT = String.raw`(\d{1,9}(?:\.\d+)?|an?) ${UNIT}`;
const RELATIVE = loose(`${CUE} (?:in|after|for)? (?:about|~)? ((?:${AMOUNT},? (?:and)? )+)`);
const RETRY_AFTER = loose(String.raw`retry-after"?: "?(\d{1,9})`);
const EPOCH = loose(String.raw`(?:limit reached\||resets_?at"?: )(\d{10})`);

const DAY = String.raw`(?<tomorrow>tomorrow)|(?<weekday>${WEEKDAYS.join("|")})(?:[a-z]{0,3}day)?`;
const MONTH = String.raw`(?:${MONTHS.join("|")})[a-z]{0,6}\.?`;
const YEAR = String.raw`(?:,? (?<year>20\d\d))?`;
const NAMED_DATE = String.raw`(?<named>${MONTH} \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? ${MONTH})${YEAR}`;
const DATE = String.raw`(?<iso>\d{4}-\d\d-\d\d)T?|${NAMED_DATE}`;
const CLOCK = String.raw`(?<hour>\d\d?)(?=:\d\d| [ap]\.?m)(?::(?<minute>\d\d)(?::(?<second>\d\d)(?:\.\d+)?)?)? (?:(?<half>[ap])\.?m\.?)?`;
const ZONE = String.raw`\((?<zone>[\w/+:-]+)\)|(?<offset>(?:UTC|GMT|Z\b)(?:[+-]\d\d?(?::\d\d)?)?|[+-]\d\d:\d\d)|(?<short>[ECMP][SD]T|CES?T|JST)\b`;
const ABSOLUTE = loose(
  `${CUE} (?:at|on|after|until)? (?:${DAY})?,? (?:${DATE})?,? (?:at)? (?:${CLOCK})? (?:${ZONE})?`,
  "g",
);
const SHORT_ZONES: Record<string, string> = {
  EST: "UTC-5",
  EDT: "UTC-4",
  CST: "UTC-6",
  CDT: "UTC-5",
  MST: "UTC-7",
  MDT: "UTC-6",
  PST: "UTC-8",
  PDT: "UTC-7",
  CET: "UTC+1",
  CEST: "UTC+2",
  JST: "UTC+9",
};

type Parts = Record<string, string | undefined>;

/** When a message says that a limit lifts, in milliseconds since the epoch. A time without a zone is local. */
export function resetTimeIn(message: string, now: number, localZone = "system"): number | undefined {
  const text = unwrap(message);
  const span = RELATIVE.exec(text)?.[1];
  if (span) return now + durationOf(span);
  const seconds = RETRY_AFTER.exec(text)?.[1];
  if (seconds) return now + Number(seconds) * 1000;
  const epoch = EPOCH.exec(text)?.[1];
  if (epoch) return Number(epoch) * 1000;
  const stated = [...text.matchAll(ABSOLUTE)].find(({ groups }) => groups?.hour ?? groups?.iso ?? groups?.named);
  return stated?.groups && momentOf(stated.groups, now, localZone);
}

function durationOf(span: string): number {
  let total = 0;
  for (const [, count, unit = ""] of span.toLowerCase().replaceAll("and", "").matchAll(loose(AMOUNT, "g"))) {
    const unitMs = /^(ms|milli)/.test(unit) ? 1 : UNIT_MS[unit[0] as keyof typeof UNIT_MS];
    total += (count?.startsWith("a") ? 1 : Number(count)) * unitMs;
  }
  return Math.round(total);
}

/** The first moment from now on that fits; an hour that the clocks repeat fits twice. */
function momentOf(parts: Parts, now: number, localZone: string): number | undefined {
  const today = DateTime.fromMillis(now, { zone: zoneOf(parts) ?? localZone });
  const stated = Number(parts.hour ?? 0);
  const hour = parts.half ? (stated % 12) + (parts.half.toLowerCase() === "p" ? 12 : 0) : stated;
  const clock = { hour, minute: Number(parts.minute ?? 0), second: Number(parts.second ?? 0) };
  const moments = daysOf(parts, today)
    .map(({ year, month, day }) => DateTime.fromObject({ year, month, day, ...clock }, { zone: today.zone }))
    .flatMap((moment) => (moment.isValid ? moment.getPossibleOffsets() : []))
    .map((moment) => moment.toMillis())
    .sort((a, b) => a - b);
  return moments.find((moment) => moment > now - JUST_PASSED_MS) ?? moments.at(-1);
}

function daysOf(parts: Parts, today: DateTime): { year: number; month: number; day: number }[] {
  if (parts.iso) {
    const [year = 0, month = 0, day = 0] = parts.iso.split("-").map(Number);
    return [{ year, month, day }];
  }
  const named = parts.named?.toLowerCase();
  if (named) {
    const month = MONTHS.findIndex((name) => named.includes(name)) + 1;
    // With no year, the next such date; but one in this month or the last is a stale message, not a wait of a year.
    const year = Number(parts.year ?? today.year + Math.ceil((today.month - month - 1) / 12));
    return [{ year, month, day: Number(/\d+/.exec(named)?.[0]) }];
  }
  const week = [-1, 0, 1, 2, 3, 4, 5, 6, 7].map((days) => today.plus({ days }));
  if (parts.tomorrow) return [today.plus({ days: 1 })];
  return week.filter((day) => !parts.weekday || WEEKDAYS[day.weekday - 1] === parts.weekday.toLowerCase());
}

function zoneOf({ zone, offset, short }: Parts): string | undefined {
  const stated = (zone ?? offset ?? short)?.toUpperCase().replace(/^(?:GMT|Z$|(?=[+-]))/, "UTC");
  const name = stated && (SHORT_ZONES[stated] ?? stated);
  return name && Info.normalizeZone(name).isValid ? name : undefined;
}
