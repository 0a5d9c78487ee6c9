// Turns twinlens.schema.json into the settings that VS Code shows.

export interface Schema {
  $ref?: string;
  allOf?: Schema[];
  oneOf?: Schema[];
  const?: string;
  enum?: string[];
  description?: string;
  items?: Schema;
  properties?: Record<string, Schema>;
  definitions?: Record<string, Schema>;
  [keyword: string]: unknown;
}

/** A value in the editor would hide the list that "Accept the whole group" writes to twinlens.toml. */
const FILE_ONLY = ["accept"];

export function settingsOf(root: Schema): Record<string, Schema> {
  const offered = Object.entries(root.properties ?? {}).filter(([name]) => !FILE_ONLY.includes(name));
  return Object.fromEntries(
    offered.map(([name, property], order) => {
      const { description, ...rest } = flatten(property, root);
      const markdownDescription = `${description} If set here, it overrides \`twinlens.toml\`.`;
      return [`twinlens.${name}`, { ...rest, markdownDescription, order }];
    }),
  );
}

/** VS Code follows no references, and draws a drop-down only for a plain `enum`. */
function flatten(schema: Schema, root: Schema): Schema {
  const { $ref, allOf = [], oneOf, items, format: _rustType, ...own } = schema;
  const bases = $ref ? [definition($ref, root)] : allOf;
  return Object.assign(
    {},
    ...bases.map((base) => flatten(base, root)),
    oneOf && dropDown(oneOf),
    items && { items: flatten(items, root) },
    own,
  );
}

function definition(reference: string, root: Schema): Schema {
  const found = root.definitions?.[reference.replace("#/definitions/", "")];
  if (!found) throw new Error(`the schema has no ${reference}`);
  return found;
}

function dropDown(variants: Schema[]): Schema {
  const choices = variants.flatMap((variant) => {
    const values = variant.const === undefined ? variant.enum : [variant.const];
    if (!values) throw new Error(`not a list of names: ${JSON.stringify(variant)}`);
    return values.map((value) => ({ value, description: variant.description ?? "" }));
  });
  return {
    type: "string",
    enum: choices.map((choice) => choice.value),
    markdownEnumDescriptions: choices.map((choice) => choice.description),
  };
}
