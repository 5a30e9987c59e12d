// Holds a gateway's replies against its own /openapi.json.

import assert from "node:assert/strict";

import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

/** The published schemas leave room for later fields. Here an undescribed field is a fault. */
function closed(schema) {
  return JSON.parse(JSON.stringify(schema), (key, value) => {
    if (key === "$ref") return value.replace("#/components/schemas/", "");
    return value?.type === "object" && value.properties
      ? { additionalProperties: false, ...value }
      : value;
  });
}

export class Contract {
  /** The ids of the operations for which a successful reply has been checked. */
  seen = new Set();
  #ajv = addFormats(new Ajv({ strict: true, allErrors: true, keywords: ["x-staff-only"] }));
  #validators = new Map();

  constructor(document) {
    for (const [name, schema] of Object.entries(document.components.schemas)) {
      this.#ajv.addSchema(closed(schema), name);
    }
    this.operations = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        ...operation,
        method: method.toUpperCase(),
        path,
        pattern: new RegExp(`^${path.replaceAll(/\{\w+\}/g, "[^/?]+")}(\\?|$)`),
      })),
    );
  }

  check(method, path, { status, headers, body }) {
    const type = headers.get("content-type");
    if (status >= 400) {
      assert.equal(type, "application/problem+json");
      assert.equal(body.status, status);
      return this.validate({ $ref: "Problem" }, body);
    }
    const operation = this.operations.find(
      (one) => one.method === method && one.pattern.test(path),
    );
    if (!operation || status !== 200) return;
    const { schema } = operation.responses[200].content[type];
    if (type === "application/json") {
      const { status: word, ...rest } = body;
      assert.equal(word, "ok");
      this.validate(schema.allOf[1], rest);
    }
    this.seen.add(operation.operationId);
  }

  validate(schema, value) {
    const key = JSON.stringify(schema);
    if (!this.#validators.has(key)) this.#validators.set(key, this.#ajv.compile(closed(schema)));
    const validator = this.#validators.get(key);
    assert.ok(validator(value), `${JSON.stringify(validator.errors)} in ${JSON.stringify(value)}`);
  }
}
