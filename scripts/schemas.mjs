// Writes schemas/*.json from the zod source. The build calls it.
import { mkdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const SOURCE = `
  export * as z from "zod";
  export { GROUPS, PR_FLAG, REVIEW_FLAGS } from "./src/cli/setting-flags.ts";
  export { Receipt } from "./src/core/receipt.ts";
  export { Config, flagOf, Settings } from "./src/core/settings.ts";
  export { RunState } from "./src/core/state.ts";
  export { NativeTaskFile } from "./src/task-files/schema.ts";`;

export async function writeSchemas() {
  const stdin = { contents: SOURCE, resolveDir: "." };
  const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false });
  const source = await import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].text).toString("base64")}`);
  const { z, Config, NativeTaskFile, RunState, Receipt } = source;
  // As input, an object is open to the fields that a later version adds. Draft 7 is the one that every editor knows.
  const schemaOf = (title, form) => ({ title, ...z.toJSONSchema(form, { io: "input", target: "draft-7" }) });
  const own = { $schema: z.string().optional() };
  const schemas = {
    config: withFlags(schemaOf("longrun.config.json", Config.extend(own)), source),
    tasks: schemaOf("A LongRun task file", NativeTaskFile.extend(own)),
    status: schemaOf("A LongRun run's status.json", RunState),
    receipt: schemaOf("A LongRun run's receipt.json", Receipt.extend({ digest: z.string() })),
  };
  mkdirSync("schemas", { recursive: true });
  for (const [name, schema] of Object.entries(schemas))
    writeFileSync(`schemas/${name}.json`, `${JSON.stringify(schema, null, 2)}\n`);
}

/** Adds each flag's help, and what is taken before validation: `none` for a budget, and a key spelled like its flag. */
function withFlags(schema, { Settings, GROUPS, PR_FLAG, REVIEW_FLAGS, flagOf }) {
  const flags = [...Object.values(GROUPS), PR_FLAG, REVIEW_FLAGS].flatMap(Object.entries);
  const help = new Map(flags.map(([usage, text]) => [usage.split(" ")[0], text]));
  const patternProperties = { "^no-plan$": { type: "boolean" } };
  for (const [name, form] of Object.entries(Settings.shape)) {
    const none = form.safeParse("none");
    const written = schema.properties[name];
    const values = none.success && none.data === undefined ? { anyOf: [written, { const: "none" }] } : written;
    schema.properties[name] = { description: help.get(flagOf(name)), ...values };
    const asFlag = flagOf(name).slice(2);
    if (asFlag !== name) patternProperties[`^${asFlag}$`] = { $ref: `#/properties/${name}` };
  }
  return { ...schema, patternProperties };
}
