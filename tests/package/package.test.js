// What is shipped sells seats with nothing from the checkout. tests/python has the Python package.
// Packing is dear, so all tests share one .deb.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { Usher, executable } from "../support/usher.js";

const usher = new Usher();
const prefix = join(usher.folder, "root/usr");
const program = join(prefix, "bin/usher");
const installed = (path) => readFileSync(join(prefix, path), "utf8");
let deb, address, commands;

/** Returns what the program printed on both streams, and throws unless it succeeded. */
function run(name, ...args) {
  const env = { ...process.env, MANPATH: join(prefix, "share/man"), MANWIDTH: "200" };
  const ended = spawnSync(name, args, { cwd: usher.folder, encoding: "utf8", env });
  assert.equal(ended.status, 0, `${name}: ${ended.error ?? ended.stdout + ended.stderr}`);
  return ended.stdout + ended.stderr;
}

const ok = (...args) => JSON.parse(run(program, ...args, "--server", address, "--json"));

before(async () => {
  const config = join(dirname(executable), "CPackConfig.cmake");
  run("cpack", "--config", config, "-B", ".", "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none");
  deb = readdirSync(usher.folder).find((name) => /^usher_.*\.deb$/.test(name));
  run("dpkg-deb", "--extract", deb, "root");
  ({ commands } = JSON.parse(run(program, "help", "--json")));

  const place = ["--data", join(usher.folder, "data"), "--listen", "127.0.0.1:0", "--no-pin"];
  const server = usher.spawn(["serve", ...place], {}, [program]);
  [, address] = await server.printed(/listening on (127\.0\.0\.1:\d+)\D/);
  ok("plan", "import", "hall", join(prefix, "share/doc/usher/examples/hall.csv"));
  const sale = ["--starts", "2040-01-15T19:30Z", "--price", "45", "--currency", "CNY"];
  ok("showing", "create", "gala", "--plan", "hall", ...sale);
});
after(() => usher.stop());

test("the installed program runs a sale", () => {
  const { order } = ok("lock", "gala", "--buyer", "li", "--seats", "B-1,B-2");
  assert.equal(ok("sell", order, "--payment", "p-1", "--amount", "90.00").state, "sold");
});

test("a program that uses find_package(usher) sells a pair, and only once", () => {
  assert.deepEqual(readdirSync(join(prefix, "include")), ["usher"]);
  assert.ok(!existsSync(join(prefix, "include/usher/engine")));
  const source = join(prefix, "share/doc/usher/examples/cpp");
  run("cmake", "-G", "Ninja", "-S", source, "-B", "shop", `-DCMAKE_PREFIX_PATH=${prefix}`);
  run("cmake", "--build", "shop");

  const order = ok("order", run("shop/sell_pair", address, "gala").trim());
  assert.deepEqual([order.state, order.items[0].seats], ["sold", ["A-1", "A-2"]]);
  assert.throws(() => run("shop/sell_pair", address, "gala"), /seat_taken/);
});

test("lintian has no error or warning", () => {
  // Without the C++ client's archives, whose thousands of sections take lintian minutes to read.
  run("cp", "--archive", "--link", "root", "lint");
  run("dpkg-deb", "--control", deb, "lint/DEBIAN");
  run("find", "lint/usr/lib/usher", "-name", "*.a", "-delete");
  run("sed", "-i", "/[.]a$/d", "lint/DEBIAN/md5sums");
  run("dpkg-deb", "-Zgzip", "-z1", "--root-owner-group", "--build", "lint", "lint.deb");
  run("lintian", "--fail-on", "error,warning", "--tag-display-limit", "0", "lint.deb");
});

test("the .deb declares what it needs and what it embeds, and has the schemas and alerts", () => {
  const depends = run("dpkg-deb", "--field", deb, "Depends");
  assert.match(depends, /ca-certificates, procps, tzdata.*libjemalloc2/);
  const { dependencies } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url)));
  for (const name of Object.keys(dependencies)) {
    assert.ok(installed("share/doc/usher/copyright").includes(`node_modules/${name}/`), name);
  }
  run("flatc", "--json", join(prefix, "share/usher/schemas/usher.fbs"));
  run("promtool", "check", "rules", join(prefix, "share/usher/monitoring/alerts.yml"));
});

test("the units run real commands, keep restarting, and have no setting that systemd ignores", () => {
  const names = readdirSync(join(prefix, "lib/systemd/system"));
  const started = [];
  const copies = names.map((name) => {
    const unit = installed(`lib/systemd/system/${name}`);
    const [, words, rest] = /^ExecStart=usher (\S+)(.*)/m.exec(unit);
    started.push(words);
    const known = commands.find((each) => each.words === words).flags.map((flag) => flag.name);
    for (const flag of rest.match(/--\S+/g) ?? []) assert.ok(known.includes(flag), flag);
    assert.match(unit, /^StartLimitIntervalSec=0$.*^User=usher$.*^Restart=always$/ms);
    return usher.file(name, unit.replace("ExecStart=usher", `ExecStart=${program}`));
  });
  assert.deepEqual(started.sort(), ["payments", "serve", "web", "webhooks"]);
  // It only warns of what it ignores, and succeeds.
  run("chmod", "644", ...copies);
  assert.equal(run("systemd-analyze", "verify", "--recursive-errors=no", ...copies), "");
});

test("the man page has every command with its flags", () => {
  const [general, ...sections] = run("man", "usher").split(/^ {3}usher /m);
  assert.equal(sections.length, commands.length);
  commands.forEach(({ words, flags }, index) => {
    const section = sections[index];
    assert.ok(section.startsWith(words), words);
    const text = section.includes("the server flags") ? section + general : section;
    for (const { name } of flags) assert.ok(text.includes(name), `${words} ${name}`);
  });
});

test("bash completes commands, second words, flags and files", () => {
  const script = `source root/usr/share/bash-completion/completions/usher
    compopt() { echo FILES; }
    COMP_WORDS=(usher "$@") COMP_CWORD=$#
    _usher usher "\${COMP_WORDS[-1]}" "\${COMP_WORDS[-2]}"
    echo "\${COMPREPLY[*]}"`;
  const offered = (line) => run("bash", "-c", script, "bash", ...line.split(" ")).trim();
  assert.equal(offered("web"), "web webhooks");
  assert.equal(offered("plan i"), "import");
  assert.equal(offered("refunds s"), "settle settle-many");
  assert.equal(offered("refunds --tot"), "--totals");
  assert.equal(offered("lock gala --buy"), "--buyer");
  assert.equal(offered("lock gala --buyer "), "");
  assert.equal(offered("serve --data "), "FILES");
  assert.equal(offered("serve --data = /va"), "FILES");
  assert.equal(offered("plan import hall "), "FILES");
});

test("zsh completes them in a terminal", () => {
  const setup = usher.file(
    "setup.zsh",
    `fpath+=(${prefix}/share/zsh/vendor-completions); autoload compinit; compinit -uD
     usher() { print -r "ran: $*;" }`,
  );
  const script = `zmodload zsh/zpty; zpty shell zsh -f
    zpty -w shell "source ${setup}; print re''ady"; zpty -r shell seen '*ready*'
    zpty -w shell "$1"; zpty -r shell seen '*ran: *;*'; print -r $seen; zpty -d shell`;
  const typed = "usher pla\timp\thall setup.z\t--dry\t";
  const screen = run("timeout", "60", "zsh", "-fc", script, "zsh", typed);
  assert.match(screen, /ran: plan import hall setup\.zsh --dry-run;/);
});
