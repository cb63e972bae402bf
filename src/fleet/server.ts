import { Client, Connection } from "@temporalio/client";
import { loadClientConnectConfig } from "@temporalio/envconfig";
import { LongRunError, messageOf } from "../core/errors.js";
import type { Options } from "../core/options.js";
import { oneLine } from "../core/text.js";
import { words } from "../core/words/index.js";

export type ServerOptions = Pick<Options, "temporal" | "namespace" | "queue">;

/** How long the server, or the remote, has for a short question. */
export const ANSWER_MS = 5_000;

/** A Temporal server, with TLS and keys as Temporal's own variables and profiles give them. */
export class Server {
  readonly address: string;
  readonly namespace: string;
  readonly queue: string;
  readonly settings: ReturnType<typeof loadClientConnectConfig>["connectionOptions"];
  readonly connection: Connection;
  readonly client: Client;

  constructor({ temporal, namespace, queue = "longrun" }: ServerOptions, env: NodeJS.ProcessEnv) {
    this.address = temporal!;
    this.queue = queue;
    try {
      const profile = loadClientConnectConfig({ overrideEnvVars: env as Record<string, string> });
      this.namespace = namespace ?? profile.namespace ?? "default";
      this.settings = { ...profile.connectionOptions, address: this.address };
      const channelArgs = { "grpc.max_reconnect_backoff_ms": 2_000 };
      // Without the client's own retries, the first error is the one that is reported.
      this.connection = Connection.lazy({ ...this.settings, channelArgs, interceptors: [] });
    } catch (error) {
      throw new LongRunError("bad-input", words("fleet.bad-settings", { cause: causeOf(error) }));
    }
    this.client = new Client({ connection: this.connection, namespace: this.namespace });
  }

  ask<T>(question: () => Promise<T>, withinMs = ANSWER_MS): Promise<T> {
    return this.connection.withDeadline(Date.now() + withinMs, question);
  }

  async require(): Promise<void> {
    const { address, namespace } = this;
    await this.ask(() => this.connection.workflowService.describeNamespace({ namespace })).catch((error) => {
      throw new LongRunError(
        "missing-prerequisite",
        words("fleet.server-unreached", { address, cause: causeOf(error) }),
      );
    });
  }
}

/** Temporal wraps what went wrong in errors that say only that something did. */
export function causeOf(error: unknown): string {
  return error instanceof Error && error.cause ? causeOf(error.cause) : oneLine(messageOf(error), 400);
}
