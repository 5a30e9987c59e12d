// The body of scripts/trials/upgrade. The earlier release makes an order in each of its states, and
// must be the judge of them after every step: its own commands ask the upgraded engines too.

import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { refusalOf, startCluster } from "../cluster/box_office.js";
import { Usher, executable, until } from "../support/usher.js";
import { seenBy } from "./stored.js";

const earlier = process.env.USHER_EARLIER_EXECUTABLE;

const lock = "lock gala --buyer BUYER --order ORDER --seats SEATS --adjust coupon=-10";
const pay = "sell ORDER --payment for-BUYER --amount 80";
const book = (showing) => `book ${showing} --buyer BUYER --order ORDER --seats SEATS`;
const act = (command) => `${command} ORDER --buyer BUYER`;

/** The state that an order is left in, the commands that take it there, and how it can go on. */
const stories = [
  { state: "locked", steps: [lock], next: [pay, "sold"] },
  { state: "awaiting_payment", steps: [lock, act("checkout")], next: [pay, "sold"] },
  { state: "sold", steps: [lock, pay] },
  { state: "sold", steps: [lock, pay, "refund ORDER --seats SEAT"] },
  { state: "released", steps: [lock, act("release")] },
  { state: "expired", steps: [lock.replace("gala", "flash")] },
  { state: "refunded", steps: [lock, pay, "refund ORDER"] },
  { state: "cancelled", steps: [book("desks"), act("cancel")] },
  { state: "no_show", steps: [book("strict")] },
  {
    state: "checked_in",
    steps: [book("desks"), act("check-in")],
    next: [act("leave"), "completed"],
  },
  {
    state: "away",
    steps: [book("desks"), act("check-in"), act("step-out")],
    next: [act("check-in"), "checked_in"],
  },
  { state: "completed", steps: [book("desks"), act("check-in"), act("leave")] },
];

/** Stories' orders on a server or a cluster, and what the earlier release said of them. */
class Orders {
  #at;
  #stories = [];
  #answers = new Map();

  /** Half of them are in a snapshot, and half only in the journal. */
  static async make(at) {
    const orders = new Orders();
    orders.#at = at;
    await at.ok("plan", "import", "hall", at.file("hall.txt", `A: ${"o".repeat(90)}\n`));
    const later = "--starts 2099-01-01T20:00Z --price 45 --currency EUR";
    const now = `--starts ${new Date().toISOString()} --set check_in_before=10m`;
    for (const terms of [
      `gala ${later} --set lock_time=25m`,
      `flash ${later} --set lock_time=1s`,
      `desks ${now} --set away_time=30m`,
      `strict ${now} --set check_in_after=1s`,
    ]) {
      const [name, ...flags] = terms.split(" ");
      await at.ok("showing", "create", name, "--plan", "hall", "--hall", name, ...flags);
    }
    await orders.add();
    await at.ok("snapshot");
    await orders.add();
    return orders;
  }

  /** Plays every story once more, and notes the answers afresh. */
  async add() {
    for (const story of stories) {
      const number = this.#stories.length + 1;
      const order = `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;
      this.#stories.push({ ...story, number, order });
      for (const step of story.steps) await this.#play(this.#stories.at(-1), step);
    }
    const questions = ["orders", "refunds --all", "map gala", "map desks"];
    for (const { order, state, steps, number } of this.#stories) {
      const hasArrived = async () => (await this.#at.ok("order", order)).state === state;
      await until(hasArrived, `order ${number} to be ${state}`);
      questions.push(`order ${order}`);
      if (steps.includes(pay)) questions.push(`payment for-buyer-${number}`);
      if (state === "sold") questions.push(`tickets ${order}`);
    }
    // The first request for tickets is itself a decision, so events are read last.
    for (const question of [...questions, "events --limit 1000"]) {
      this.#answers.set(question, await this.#at.ok(...question.split(" ")));
    }
  }

  /** With the commands of both releases. A restored store has another id, and so other cursors. */
  async assertIntact({ isRestored = false, programs = [earlier, executable] } = {}) {
    for (this.#at.executable of programs) {
      for (const [question, answer] of this.#answers) {
        if (isRestored && question.startsWith("events")) continue;
        const now = seenBy(answer, await this.#at.run(...question.split(" ")));
        assert.deepEqual({ question, ...now }, { question, ...answer });
      }
    }
  }

  async assertGoOn() {
    for (const story of this.#stories) {
      if (story.next) assert.equal((await this.#play(story, story.next[0])).state, story.next[1]);
      if (story.state !== "sold") continue;
      await this.#play(story, "refund ORDER");
      assert.equal((await this.#play(story, "order ORDER")).state, "refunded");
      const { refunds } = await this.#play(story, "payment for-BUYER");
      const paidBack = refunds.reduce((sum, { amount }) => sum + Number(amount), 0);
      assert.equal(paidBack, 80, `the refunds of order ${story.number}`);
    }
  }

  #play({ number, order }, step) {
    const [first, second] = [`A-${2 * number - 1}`, `A-${2 * number}`];
    const words = {
      ORDER: order,
      BUYER: `buyer-${number}`,
      SEATS: `${first},${second}`,
      SEAT: first,
    };
    return this.#at.ok(...step.replace(/ORDER|BUYER|SEATS?/g, (word) => words[word]).split(" "));
  }
}

test("a server is upgraded, and goes back by its backup", async (t) => {
  const usher = Object.assign(new Usher(), { executable: earlier });
  t.after(() => usher.stop());
  const [data, backup] = ["data", "backup"].map((name) => join(usher.folder, name));
  await usher.serve();
  const orders = await Orders.make(usher);

  await usher.ok("backup", backup);
  await usher.server.stop();
  usher.executable = executable;
  await usher.serve();
  await orders.assertIntact();
  await orders.assertGoOn();
  await usher.ok("backup", join(usher.folder, "upgraded"));

  await usher.server.stop();
  usher.executable = earlier;
  assert.match(await refusalOf(usher.spawn(["serve", "--data", data])), /format version/);
  rmSync(data, { recursive: true });
  cpSync(backup, data, { recursive: true });
  await usher.serve();
  await orders.assertIntact({ isRestored: true, programs: [earlier] });
});

test("a cluster is upgraded standby first, and goes back by its backup", async (t) => {
  const flags = ["--etcd-lease", "10s"];
  const cluster = await startCluster(t, { members: 3, engines: 0, flags });
  const start = async (engine, program) => {
    engine.executable = program;
    await (await engine.start()).caughtUp();
    return engine;
  };
  cluster.executable = earlier;
  const first = await start(await cluster.addEngine(), earlier);
  const second = await start(await cluster.addEngine(), earlier);
  const orders = await Orders.make(cluster);

  await second.stop();
  await start(second, executable);
  // These reach the new release only through the log in etcd. The backup comes after them, so that
  // going back must give the same answers.
  await orders.add();
  const backup = join(cluster.folder, "backup");
  await first.ok("backup", backup);
  await first.stop();
  assert.equal(await cluster.leader(), second);
  await orders.assertIntact();

  await start(first, executable);
  await second.stop();
  assert.equal(await cluster.leader(), first);
  await orders.assertIntact({ programs: [executable] });
  await orders.assertGoOn();
  await start(second, executable);
  await Promise.all([first.kill(), second.kill()]);
  const hashOf = async ({ folder }) => (await cluster.ok("replay", "--data", folder)).state_hash;
  assert.equal(await hashOf(first), await hashOf(second));

  const restored = await cluster.addEngine({ folder: backup, flags: ["--etcd-prefix", "back/"] });
  cluster.executable = earlier;
  await start(restored, earlier);
  await orders.assertIntact({ isRestored: true, programs: [earlier] });
});
