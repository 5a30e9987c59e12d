import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const files = execFileSync("git", ["ls-files", "-co", "--exclude-standard", "*.md"], { cwd: root });
const pages = new Map(
  String(files)
    .trim()
    .split("\n")
    .map((name) => [name, readFileSync(join(root, name), "utf8").replace(/^ *```.*?```$/gms, "")]),
);

/** A page's anchors, as GitHub makes them. Those of repeated headings are left out. */
const anchorsOf = (text) =>
  new Set(
    [...text.matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-"),
    ),
  );

/** A page's links within the repository. */
const linksOf = (name) =>
  [...pages.get(name).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
    target: path ? join(dirname(name), path) : name,
    anchor,
  }));

test("every link and anchor in the Markdown resolves", () => {
  const anchors = new Map([...pages].map(([name, text]) => [name, anchorsOf(text)]));
  const isBroken = ({ target, anchor }) =>
    anchor ? !anchors.get(target)?.has(anchor) : !existsSync(join(root, target));
  const broken = [...pages.keys()].flatMap((name) =>
    linksOf(name)
      .filter(isBroken)
      .map(({ target, anchor }) => `${name}: ${target}#${anchor}`),
  );
  assert.deepEqual(broken, []);
});

test("the manual's index lists each of its pages", () => {
  const listed = new Set(linksOf("docs/README.md").map(({ target }) => target));
  const manual = [...pages.keys()].filter((name) => /^docs\/.+\//.test(name));
  assert.deepEqual([...listed].sort(), manual.sort());
});
