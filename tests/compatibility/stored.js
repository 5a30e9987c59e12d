// What earlier releases stored and answered. record_stored.js makes each folder of stored/.

import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("stored", import.meta.url));

/** `today`, without the fields and policy keys that `recorded` lacks. */
export function seenBy(recorded, today) {
  if ([recorded, today].some((value) => value === null || typeof value !== "object")) return today;
  if (Array.isArray(today)) return today.map((element, at) => seenBy(recorded[at], element));
  return Object.fromEntries(
    Object.keys(recorded).map((key) => [key, seenBy(recorded[key], today[key])]),
  );
}

class Release {
  constructor(name) {
    this.name = name;
  }

  lines(file) {
    const text = readFileSync(join(root, this.name, file), "utf8");
    return text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  copy(folder, to) {
    cpSync(join(root, this.name, folder), to, { recursive: true });
  }

  async assertAnswers(at, file) {
    for (const { question, answer } of this.lines(file)) {
      assert.deepEqual(seenBy(answer, await at.run(...question.split(" "))), answer);
    }
  }

  /** etcdctl cannot take a value with a zero byte as an argument, so this uses etcd's HTTP API. */
  async fillEtcd(etcd) {
    await etcd.ready();
    for (const { key, value } of this.lines("etcd.jsonl")) {
      const body = JSON.stringify({ key: btoa(key), value });
      const url = `http://${etcd.members[0].address}/v3/kv/put`;
      const response = await fetch(url, { method: "POST", body });
      assert.ok(response.ok, await response.text());
    }
  }
}

export const releases = readdirSync(root).map((name) => new Release(name));
