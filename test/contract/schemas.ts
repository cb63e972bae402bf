import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv";

export const SCHEMAS = ["config", "tasks", "status", "receipt"];

/** By the path that users know, so through the package's exports. */
export const schemaOf = (name) =>
  JSON.parse(readFileSync(createRequire(import.meta.url).resolve(`longrun/schemas/${name}.json`), "utf8"));

const ajv = new Ajv({ allErrors: true, allowUnionTypes: true });

/** What an editor would underline. */
export function objections(name, value) {
  if (!ajv.getSchema(name)) ajv.addSchema(schemaOf(name), name);
  return ajv.validate(name, value) ? [] : ajv.errors!.map(({ instancePath, message }) => `${instancePath} ${message}`);
}
