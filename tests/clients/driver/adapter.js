// One language's adapter, as a process. ../README.md has its commands.

import { spawn } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const folder = new URL("..", import.meta.url);
const programOf = (language) => fileURLToPath(new URL(`${language}/adapter`, folder));
const patienceMs = 90_000;

export const allLanguages = readdirSync(folder).filter((name) => existsSync(programOf(name)));
/** Those to run. */
export const languages = process.env.USHER_CLIENTS?.split(",") ?? allLanguages;

export class Adapter {
  #child;
  #lines;
  #errors = "";
  #last = Promise.resolve();

  constructor(language) {
    this.language = language;
    this.#child = spawn("setpriv", ["--pdeathsig", "KILL", programOf(language)]);
    this.#child.stderr.setEncoding("utf8").on("data", (text) => (this.#errors += text));
    this.#child.stdin.on("error", (error) => (this.#errors += error.message));
    this.#lines = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
  }

  /** Resolves to the command's result. Commands take turns. */
  ask(command) {
    const result = this.#last.then(() => this.#exchange(command));
    this.#last = result.catch(() => {});
    return result;
  }

  stop() {
    this.#child.kill("SIGKILL");
  }

  async #exchange(command) {
    const timer = setTimeout(() => this.stop(), patienceMs);
    this.#child.stdin.write(`${JSON.stringify(command)}\n`);
    const { value, done } = await this.#lines.next();
    clearTimeout(timer);
    if (done) throw new Error(`the adapter of ${this.language} ended or hung: ${this.#errors}`);
    return JSON.parse(value);
  }
}
