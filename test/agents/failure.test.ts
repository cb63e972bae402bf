import fc from "fast-check";
import { DateTime } from "luxon";
import { describe, expect, test } from "vitest";
import { classify } from "../../src/agents/failure.js";
import { resetTimeIn } from "../../src/agents/reset-time.js";
import { AgentFailure } from "../../src/core/session.js";
import { fuzzing } from "../support/fuzzing.mjs";
import { NOW } from "./sessions.mjs";

const MESSAGES = [
  ["limit", "Sorry, you've hit a rate limit that restricts requests. Please try again in 58 hours."],
  ["limit", "exceeded retry limit, last status: 429 Too Many Requests"],
  [
    "account-limit",
    "You've reached your weekly rate limit. It will reset on May 2, 2026 at 2:00 AM or switch to auto model.",
  ],
  ["account-limit", "You’ve hit your usage limit. Purchase more credits or try again in 2 days 17 hours 14 minutes."],
  ["account-limit", "You've hit your session limit · resets 8:30pm (Asia/Tokyo)"],
  ["account-limit", "You've hit your 5-hour limit · resets Nov 10, 7pm (UTC)"],
  ["model-limit", "You've hit your usage limit for Spark. Switch to another model now, or try again at 7:05 PM."],
  ["model-limit", "Selected model is at capacity. Please try a different model."],
  ["model-limit", "Policy-restricted capacity is unavailable"],
  ["model-limit", "Flex capacity unavailable"],
  ["account-refused", "Error: Access denied by policy settings"],
  ["account-refused", "unauthorized: not licensed to use Copilot"],
  ["account-refused", "No model available"],
  ["account-refused", "Error: No supported model available"],
  ["account-refused", "Pro trial paused"],
  ["account-refused", "Error: Classic Personal Access Tokens (ghp_) are not supported by Copilot."],
  ["model-unavailable", "Error: Run `copilot --model claude-opus-5.5` in interactive mode to enable this model"],
  ["model-unavailable", "Execution failed: Auto-mode unavailable and no fallback model could be resolved."],
  ["auth", "Your authentication session could not be refreshed"],
  ["model-limit", "You've hit your Sonnet limit · resets 3pm"],
  ["model-limit", "errorCode: user_model_rate_limited"],
  ["quota", "402 You have no quota"],
  ["quota", "Your workspace is out of credits."],
  ["quota", "You've hit your org's monthly usage limit"],
  ["quota", "You hit your spend cap set in your workspace."],
  ["quota", "To use Codex with your ChatGPT plan, upgrade to Plus"],
  ["account-limit", "You're out of extra usage · resets 3pm"],
  ["limit", "API Error: Server is temporarily limiting requests (not your usage limit)"],
  ["auth", "OAuth token revoked"],
  ["auth", "API Error: 400 This organization has been disabled."],
  ["auth", "Your organization has disabled Claude subscription access"],
  ["auth", "Missing environment variable: `OPENAI_API_KEY`."],
  ["transient", "API Error: Unable to connect to API"],
  ["transient", "Error while reading the server response: error decoding response body"],
  ["too-long", "Error during compaction: Conversation too long"],
  ["too-long", "400 Invalid request: Your request exceeded model token limit: 8192"],
  ["budget", "errorCode: session_quota_exceeded"],
  ["model-unavailable", 'Error: Model "gpt-3" from --model flag is not available.'],
  ["auth", "Error: No authentication information found."],
  ["auth", "Your access token could not be refreshed because it was revoked."],
  ["auth", "Not logged in · Please run /login"],
  ["transient", "API Error: 503 upstream"],
  ["transient", "stream disconnected before completion"],
  ["too-long", "400 This model's maximum context length is 128000 tokens."],
  ["unknown", "TypeError: x is undefined at agent.js:429:401"],
  ["unknown", "Error: 500000 rows are too many for RateLimiter"],
];

const wrapped = (text, width) => text.replace(new RegExp(`(.{${width}}) ?`, "g"), "$1\r\n  ");

describe("classify", () => {
  test.each(MESSAGES)("%s: %s", (kind, message) => {
    const { resetAt } = classify({ message }, NOW);
    for (let width = 5; width < 120; width++) {
      const failure = classify({ message: wrapped(message, width) }, NOW);
      expect([width, failure.class, failure.resetAt]).toEqual([width, kind, resetAt]);
    }
  });

  test.each([
    ["auth", [401], "rate limit"],
    ...["oauth_org_not_allowed", "account_on_hold", "verification_required", "cloud_credential_error"].map(
      (code) => ["auth", ["success", code, 403], "Ask your administrator"] as [string, (string | number)[], string],
    ),
    ["model-limit", ["user_model_rate_limited", 429], "You've hit your usage limit"],
    ["quota", ["insufficient_quota", 429], "Too many requests"],
    ["account-limit", ["rate_limit", 429], "You've hit your weekly limit"],
    ["limit", [undefined, 429], "Not logged in"],
    ["too-long", ["query", 400], "Prompt is too long"],
  ])("takes typed fields first: %s from %j", (kind, codes, message) => {
    expect(classify({ message, codes }, NOW).class).toBe(kind);
  });

  test("gives a valid failure for any text", () => {
    const words = MESSAGES.flatMap(([, message]) => message.split(" "));
    const word = fc.oneof(fc.constantFrom(...words), fc.string(), fc.bigInt().map(String));
    fc.assert(
      fc.property(fc.array(word), (parts) => {
        const message = `rate limit, try again ${parts.join(" ")}`;
        expect(AgentFailure.parse(classify({ message }, NOW)).message).toBe(message);
      }),
      fuzzing(300),
    );
  });
});

describe("resetTimeIn", () => {
  const read = (message, now = "2026-04-18T10:00Z") => resetTimeIn(message, Date.parse(now), "America/New_York");

  test.each([
    ["try again in 2 days 17 hours 14 minutes.", "2026-04-21T03:14Z"],
    ["Please try again in 1 hour and 5 minutes", "2026-04-18T11:05Z"],
    ["try again in 1h30m", "2026-04-18T11:30Z"],
    ["try again in 1.5s.", "2026-04-18T10:00:01.500Z"],
    ["resets in an hour", "2026-04-18T11:00Z"],
    ["Retry-After: 120", "2026-04-18T10:02Z"],
    ["Retry-After: Sat, 18 Apr 2026 12:30:00 GMT", "2026-04-18T12:30Z"],
    ["usage limit reached|1776513600", "2026-04-18T12:00Z"],
    ["wait for your limit to reset on April 20, 2026 at 2:00 AM or switch", "2026-04-20T06:00Z"],
    ["try again at Jul 10th, 2026 11:52 AM.", "2026-07-10T15:52Z"],
    ["try again at 7:05\u202fPM.", "2026-04-18T23:05Z"],
    ["try again at 19:05", "2026-04-18T23:05Z"],
    ["resets 12am", "2026-04-19T04:00Z"],
    ["resets 12pm", "2026-04-18T16:00Z"],
    ["resets 8:30pm (Asia/Tokyo)", "2026-04-18T11:30Z"],
    ["resets 6pm (Asia/Tokyo)", "2026-04-19T09:00Z"],
    ["resets 3pm (Nowhere/Land)", "2026-04-18T19:00Z"],
    ["resets 3pm PDT", "2026-04-18T22:00Z"],
    ["resets Mon 9am (UTC)", "2026-04-20T09:00Z"],
    ["resets tomorrow at 11:00 UTC+2", "2026-04-19T09:00Z"],
    ["resets at 2026-04-19T08:00:00.000Z.", "2026-04-19T08:00Z"],
    ["resets at 2026-04-19 08:00+05:30", "2026-04-19T02:30Z"],
    ["resets Nov 10, 7pm (UTC)", "2026-11-10T19:00Z"],
    ["resets Jan 2, 7pm (UTC)", "2027-01-02T19:00Z", "2026-12-30T00:00Z"],
    ["resets Dec 31, 7pm (UTC)", "2026-12-31T19:00Z", "2027-01-01T00:00Z"],
    ["resets 10am (UTC)", "2026-04-18T10:00Z", "2026-04-18T10:00:40Z"],
    ["resets 9am", "2026-03-08T13:00Z", "2026-03-08T03:00Z"],
    ["resets 1:30am", "2026-11-01T06:30Z", "2026-11-01T05:50Z"],
  ])("%s", (message, expected, now) => {
    expect(new Date(read(message, now))).toEqual(new Date(expected));
  });

  test.each([
    "try again later",
    "try again in a moment",
    "resets 25:99",
    "resets Feb 30, 7pm",
    "failed at 7:05 PM",
    "retry 3 more times",
  ])("finds none in %j", (message) => expect(read(message)).toBeUndefined());

  test("reads back any moment of the next day, in any zone and form, however it is wrapped", () => {
    const zones = fc.constantFrom("UTC", "Asia/Kolkata", "Europe/Berlin", "America/Los_Angeles", "Australia/Lord_Howe");
    const forms = fc.constantFrom("h:mma", "HH:mm", "LLL d, h:mm a", "LLLL d, yyyy 'at' h:mm a", "yyyy-MM-dd HH:mm");
    fc.assert(
      fc.property(
        fc.nat(600_000),
        fc.nat(22 * 60),
        zones,
        forms,
        fc.integer({ min: 3, max: 60 }),
        (start, wait, zone, form, width) => {
          const now = NOW + start * 60_000;
          const moment = DateTime.fromMillis(now + wait * 60_000, { zone, locale: "en" });
          fc.pre(moment.getPossibleOffsets().length === 1);
          expect(resetTimeIn(wrapped(`Limit · resets ${moment.toFormat(form)} (${zone})`, width), now)).toBe(
            moment.toMillis(),
          );
        },
      ),
      fuzzing(200),
    );
  });
});
