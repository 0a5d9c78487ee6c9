import assert from "node:assert/strict";
import { test } from "node:test";
import schema from "../../../twinlens.schema.json" with { type: "json" };
import { settingsOf } from "../build/settings.ts";

const settings = settingsOf(schema);

test("every setting but `accept` is offered, with its default and description", () => {
  for (const [name, property] of Object.entries(schema.properties)) {
    const setting = settings[`twinlens.${name}`];
    if (name === "accept") {
      assert.equal(setting, undefined);
    } else {
      assert.deepEqual(setting?.default, property.default);
      assert.ok(String(setting?.markdownDescription).startsWith(property.description));
    }
  }
  assert.doesNotMatch(JSON.stringify(settings), /\$ref|allOf|oneOf/);
});

test("a choice becomes a drop-down", () => {
  assert.deepEqual(settings["twinlens.severity"]?.enum?.toSorted(), [
    "auto",
    "error",
    "hint",
    "information",
    "warning",
  ]);
});
