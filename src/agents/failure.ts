import type { AgentFailure } from "../core/session.js";
import type { Words } from "../core/words/index.js";
import { resetTimeIn } from "./reset-time.js";
import { loose, unwrap } from "./wrapped-text.js";

/** An error of the agent or its provider. Never the model's prose, nor a tool's output. */
export interface ProviderError extends Words {
  /** Its typed fields (code, type, HTTP status), the most telling first. */
  codes?: (string | number | null | undefined)[];
  /** A typed reset time, in milliseconds since the epoch. */
  resetAt?: number;
  offersAuto?: boolean;
}

interface Row {
  class: AgentFailure["class"];
  codes: string;
  text: string[];
}

/** These say that there is a limit and leave it to the text to say which. */
const SOME_LIMIT = "429 rate_limit rate_limited rate_limit_exceeded rate_limit_error";
/** No retry helps with these either: someone has to see to the account. */
const ACCOUNT_REFUSED = "oauth_org_not_allowed account_on_hold verification_required cloud_credential_error";
const status = (digits: string) => String.raw`(?:^|(?:status|HTTP|error|code)[\s:=("]{0,4})${digits}(?![\d.]\d|\d)`;

const TABLE: Row[] = [
  { class: "missing", codes: "not_installed", text: ["the agent \\w+ is not installed"] },
  {
    class: "budget",
    codes: "session_quota_exceeded error_max_budget_usd",
    text: ["session_quota_exceeded", "(?:exceeded|reached) (?:USD|maximum) budget"],
  },
  {
    class: "account-refused",
    codes: "401 402 authentication authorization policy",
    text: [
      "access denied by policy|not (?:licensed|authorized) to use (?:this )?Copilot|no (?:supported)? model available",
      "trials? (?:(?:is|are|has been|have been) )?(?:temporarily )?paused|Classic Personal Access Tokens",
    ],
  },
  {
    class: "quota",
    codes: `${SOME_LIMIT} 402 quota quota_exceeded insufficient_quota billing_not_configured billing_error`,
    text: [
      "no quota|quota[_\\s]?exceeded|insufficient[_\\s]?(?:quota|balance)|exceeded your current quota",
      "out of credits|credit balance is too low|monthly (?:usage|spend) limit|billing_not_configured",
      "hit your spend cap|to use Codex with your ChatGPT plan",
      status("402"),
    ],
  },
  {
    class: "model-limit",
    codes: `${SOME_LIMIT} user_model_rate_limited seven_day_opus seven_day_sonnet`,
    text: [
      "user_model_rate_limited|model is at capacity|switch to another model",
      "capacity is unavailable|Flex capacity unavailable",
      "(?:hit|reached) your (?:Opus|Sonnet|Haiku) (?:weekly)? limit|limit for this model",
    ],
  },
  {
    class: "account-limit",
    codes: `${SOME_LIMIT} user_weekly_rate_limited user_global_rate_limited usage_limit_reached five_hour seven_day`,
    text: [
      "(?:hit|reached) your (?:usage|session|weekly|daily|\\d+-hour)? (?:rate)? limit",
      "out of extra usage|(?:usage|weekly|session|hour)[_\\s]?limit[_\\s]?reached|user_(?:weekly|global)_rate_limited",
    ],
  },
  {
    class: "limit",
    codes: `${SOME_LIMIT} integration_rate_limited`,
    text: ["rate[_\\s-]?limit(?!er|ing|s?\\.[jt]s)|too many requests|temporarily limiting requests", status("429")],
  },
  {
    class: "auth",
    codes: `401 authentication authorization authentication_failed authentication_error invalid_api_key ${ACCOUNT_REFUSED}`,
    text: [
      "no authentication information|not logged in|please run /login|(?:token|session) could not be refreshed",
      "authentication (?:failed|required)|(?:invalid|incorrect|missing|no) (?:x-)?api[_\\s-]?key|token has expired|401 Unauthorized",
      "OAuth token (?:has been)? revoked|organization has (?:been)? disabled|missing environment variable",
      status("401"),
    ],
  },
  {
    class: "too-long",
    codes: "413 context_limit context_length_exceeded model_max_prompt_tokens_exceeded prompt_too_long",
    text: [
      "context[_\\s]?(?:length|window|overflow)|prompt is too long|ran out of room|conversation too long|exceeded model token limit",
    ],
  },
  {
    class: "model-unavailable",
    codes: "404 model_not_found model_not_supported",
    text: [
      "model_not_(?:found|supported)|(?:unknown|unsupported|invalid) model|issue with the selected model",
      "model.{0,100}(?:is not (?:available|supported)|does not exist)|model (?:\\S{1,80})? not found",
      "unexpected status 404|in interactive mode to enable this model|Auto-mode unavailable",
    ],
  },
  {
    class: "transient",
    codes:
      "408 500 502 503 504 529 server_error overloaded overloaded_error connection_error connection_failed model_overloaded",
    text: [
      "internal server error|bad gateway|service unavailable|gateway time-?out|overloaded|high demand",
      "stream (?:disconnected|closed|ended|was cut)|connection (?:error|failed|reset|refused|closed)|socket hang up",
      "ECONNRESET|ECONNREFUSED|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|fetch failed|request timed out|error sending request",
      "unable to connect to API|error while reading the server response",
      status("5\\d\\d"),
    ],
  },
];

const ROWS = TABLE.map((row) => ({ ...row, codes: row.codes.split(" "), text: loose(row.text.join("|")) }));
const LIFTS_BY_ITSELF = new Set(["limit", "account-limit", "model-limit", "quota", "transient"]);

/** Typed fields choose the rows that are possible, and the text chooses among those; the last is the most general. */
export function classify(error: ProviderError, now: number): AgentFailure {
  const typed = (error.codes ?? [])
    .map((code) => ROWS.filter((row) => row.codes.includes(String(code))))
    .find((rows) => rows.length > 0);
  const text = unwrap(error.message);
  const row = (typed ?? ROWS).find((each) => each.text.test(text)) ?? typed?.at(-1);
  const { message, line, offersAuto } = error;
  const failure: AgentFailure = { class: row?.class ?? "unknown", message, line, ...(offersAuto && { offersAuto }) };
  if (!LIFTS_BY_ITSELF.has(failure.class)) return failure;
  const reset = new Date(error.resetAt ?? resetTimeIn(error.message, now) ?? Number.NaN);
  return Number.isNaN(reset.getTime()) ? failure : { ...failure, resetAt: reset.toISOString() };
}
