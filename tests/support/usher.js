// Real Usher processes for tests written in JavaScript. The executable is USHER_EXECUTABLE, or
// build/usher.
//
//   const usher = await Usher.start();
//   t.after(() => usher.stop());
//   await usher.ok("plan", "import", "hall", example("hall.csv"));
//   const web = await usher.web(["--guests"]);
//   await fetch(`${web.url}/healthz`);

import { spawn } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
export const executable = process.env.USHER_EXECUTABLE ?? join(root, "build/usher");
const patienceMs = 60_000;

/** The path of a file in examples/. */
export const example = (name) => join(root, "examples", name);

/** Returns the first truthy value of `condition`, or throws after a minute. */
export async function until(condition, what = String(condition)) {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`waited in vain for: ${what}`);
    await sleep(10);
  }
}

/** Stops a process, and waits until all its threads have stopped: the signal alone takes a while. */
export async function freeze(pid) {
  process.kill(pid, "SIGSTOP");
  const tasks = `/proc/${pid}/task`;
  const isStopped = (task) => /\) T /.test(readFileSync(join(tasks, task, "stat"), "utf8"));
  await until(() => readdirSync(tasks).every(isStopped), "the process to stop");
}

/** One run of the executable, with what it has printed so far in `output` and `errors`. */
export class UsherProcess {
  output = "";
  errors = "";
  /** The exit code, or the name of the fatal signal; undefined while it runs. */
  exit;
  #child;
  #closed;

  /** `command` goes before `args`: another program, or usher inside a wrapper. */
  constructor(args, env = {}, command = [executable]) {
    // The developer's own USHER_SERVER or USHER_TOKEN must not reach a test.
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("USHER_"));
    // Through setpriv the process ends with the test, even if that is killed.
    this.#child = spawn("setpriv", ["--pdeathsig", "KILL", ...command, ...args.map(String)], {
      env: { ...Object.fromEntries(inherited), ...env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    this.pid = this.#child.pid;
    this.#child.stdout.setEncoding("utf8").on("data", (text) => (this.output += text));
    this.#child.stderr.setEncoding("utf8").on("data", (text) => (this.errors += text));
    this.#child.on("error", (error) => (this.errors += error.message));
    this.#closed = new Promise((resolve) => {
      this.#child.on("close", (code, signal) => resolve((this.exit = code ?? signal)));
    });
  }

  /** Waits until either stream matches `pattern`, and returns the match. */
  printed(pattern) {
    return until(() => {
      const match = pattern.exec(this.errors + this.output);
      if (!match && this.exit !== undefined) {
        throw new Error(`ended with ${this.exit} before ${pattern}: ${this.errors}${this.output}`);
      }
      return match;
    }, `usher to print ${pattern}`);
  }

  /** Waits for the end, by force after a minute, and returns `exit`. */
  async wait() {
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), patienceMs);
    await this.#closed;
    clearTimeout(timer);
    return this.exit;
  }

  signal(name) {
    this.#child.kill(name);
  }

  stop(signal = "SIGTERM") {
    this.signal(signal);
    return this.wait();
  }
}

/** A server in a temporary folder, and the other processes of a test. */
export class Usher {
  folder = mkdtempSync(join(tmpdir(), "usher-test-"));
  /** The server's HOST:PORT. */
  address = "127.0.0.1:0";
  /** A secret for each role, if started with `tokens: true`. */
  tokens = {};
  server;
  /** What the server and the commands run from now on. */
  executable = executable;
  #flags;
  #processes = [];

  /** `flags` are for `serve`, which has not yet been called. */
  constructor(flags = []) {
    this.#flags = flags;
  }

  static async start({ tokens = false, flags = [] } = {}) {
    const usher = new Usher();
    try {
      usher.#flags = [...flags, ...(tokens ? ["--config", await usher.makeTokens()] : [])];
      await usher.serve();
    } catch (error) {
      await usher.stop();
      throw error;
    }
    return usher;
  }

  /** Starts the server. After `server.stop()` it comes back with the same data and port. */
  async serve() {
    const place = ["--data", join(this.folder, "data"), "--listen", this.address];
    this.server = this.spawn(["serve", ...place, "--no-pin", ...this.#flags]);
    [, this.address] = await this.server.printed(/listening on (127\.0\.0\.1:\d+)\D/);
  }

  /** Starts `usher web`, on a free port unless `flags` has --listen. The process has a `url`. */
  async web(flags = [], env = {}) {
    const listen = flags.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
    const web = this.spawn(["web", ...listen, ...flags], env);
    const [, address] = await web.printed(/listening on (?:http:\/\/)?(127\.0\.0\.1:\d+)\D/);
    return Object.assign(web, { address, url: `http://${address}` });
  }

  /** Starts any command, pointed at this server with the admin's token. */
  spawn(args, env = {}, command = [this.executable]) {
    const token = this.tokens.admin ? { USHER_TOKEN: this.tokens.admin } : {};
    const variables = { USHER_SERVER: this.address, ...token, ...env };
    const started = new UsherProcess(args, variables, command);
    this.#processes.push(started);
    return started;
  }

  /** Runs a command with --json and returns its object, whatever the status. */
  async run(...args) {
    const command = this.spawn([...args, "--json"]);
    await command.wait();
    try {
      return JSON.parse(command.output);
    } catch {
      throw new Error(`usher ${args.join(" ")} ended with ${command.exit}: ${command.errors}`);
    }
  }

  /** As `run`, but throws unless the status is "ok". */
  async ok(...args) {
    const reply = await this.run(...args);
    if (reply.status !== "ok") throw new Error(`usher ${args.join(" ")}: ${JSON.stringify(reply)}`);
    return reply;
  }

  /** Writes a private file in the folder, and returns its path. */
  file(name, content) {
    const path = join(this.folder, name);
    writeFileSync(path, content, { mode: 0o600 });
    return path;
  }

  /** Ends every process and removes the folder. */
  async stop() {
    await Promise.all(this.#processes.map((started) => started.stop("SIGKILL")));
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Fills `tokens`, and returns the path of a settings file that has them. */
  async makeTokens() {
    const roles = ["read", "door", "sales", "admin"];
    const made = await Promise.all(
      roles.map((role) => this.ok("token", "new", role, "--role", role)),
    );
    for (const { role, secret } of made) this.tokens[role] = secret;
    return this.file("usher.toml", made.map(({ toml }) => toml).join("\n"));
  }
}
