// One offline Maven run in a clone gives the jar and runs the JUnit tests. The manual's sale and the
// example cinema then use that jar, outside the checkout.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { example, Usher } from "../../support/usher.js";

const root = fileURLToPath(new URL("../../..", import.meta.url));
// These programs are short, so the JVM's optimising compiler would only cost time.
const quick = { JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" };
const title = `<b>Tom & "Jerry"</b> 猫`;
let usher, target, classPath;

async function run([program, ...args], env = {}) {
  const options = { env: { PATH: process.env.PATH, ...quick, ...env }, timeout: 240_000 };
  const ended = promisify(execFile)(program, args, options);
  return (await ended.catch((error) => assert.fail(error.message + error.stdout))).stdout;
}

before(async () => {
  usher = await Usher.start();
  await usher.ok("plan", "import", "hall", example("hall.csv"));

  // The repository is made here, so that changes are tested before they are committed.
  const [origin, clone, classes] = ["origin", "clone", "classes"].map((name) =>
    join(usher.folder, name),
  );
  const filter = (path) => !path.endsWith("/target");
  cpSync(join(root, "client/java"), join(origin, "client/java"), { recursive: true, filter });
  const git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const words of ["init", "add .", "commit -m Test"]) await run([...git, ...words.split(" ")]);
  await run(["git", "clone", pathToFileURL(origin).href, clone]);

  const offline = ["-o", "-P", "debian", "-Dmaven.repo.local=/usr/share/maven-repo"];
  const maven = ["mvn", "-B", "-f", join(clone, "client/java"), ...offline, "package"];
  await run(maven, { USHER_TEST_SERVER: usher.address });
  target = join(clone, "client/java/target");

  const manual = readFileSync(join(root, "docs/reference/client-java.md"), "utf8");
  const jar = join(target, /usher-client-[\d.]+jar/.exec(manual)[0]);
  const sale = usher.file("Sale.java", /```java\n(.*?)```/s.exec(manual)[1]);
  const cinema = readdirSync(example("java")).map((name) => example(`java/${name}`));
  await run(["javac", "-cp", jar, "-d", classes, sale, ...cinema]);
  classPath = `${jar}:${classes}`;
});

after(() => usher.stop());

test("Maven ran every JUnit test", () => {
  const sources = readdirSync(join(root, "client/java/src/test/java/usher/client"));
  for (const name of sources.map((file) => file.replace(".java", ".txt"))) {
    const report = readFileSync(join(target, "surefire-reports", `usher.client.${name}`), "utf8");
    assert.match(report, /Tests run: [1-9]\d*, Failures: 0, Errors: 0, Skipped: 0/);
  }
});

test("the manual's program makes a sale with the jar", async () => {
  const when = ["--starts", "2099-01-15T19:00Z"];
  await usher.ok(
    "showing",
    "create",
    "gala",
    "--plan",
    "hall",
    ...when,
    "--price",
    "45",
    "--currency",
    "CNY",
  );
  assert.equal(
    await run(["java", "-cp", classPath, "Sale"], { USHER_SERVER: usher.address }),
    "SOLD 90.00\n",
  );
  assert.equal((await usher.ok("orders", "--showing", "gala")).orders[0].state, "sold");
});

/** A browser with its own cookie. It posts if given a form. */
function visitor(url) {
  let cookie = "";
  return async (path, form) => {
    const post = form && { method: "POST", body: new URLSearchParams(form) };
    const response = await fetch(url + path, { headers: { cookie }, ...post });
    cookie = response.headers.get("set-cookie")?.split(";")[0] ?? cookie;
    return { status: response.status, text: await response.text() };
  };
}

test("two buyers use the cinema", async () => {
  await usher.ok("production", "put", "a&b", "--title", title, "--length", "90m");
  const flags = "--plan hall --production a&b --starts 2099-01-16T22:00Z --price 12 --currency EUR";
  await usher.ok("showing", "create", "late", ...flags.split(" "), "--set", "refund_before=1h");
  const [url] = await usher
    .spawn([0], quick, ["java", "-cp", classPath, "Cinema"])
    .printed(/http:\S+(?=\n)/);
  const [li, wang] = [visitor(url), visitor(url)];
  const follow = (page, to) => li(new RegExp(`href="(${to}[^"]*)"`).exec(page.text)[1]);
  const orderIn = (page) => /name=order value="(.*?)"/.exec(page.text)[1];
  const choice = (order, ...seats) => [
    ["name", "late"],
    ["order", order],
    ...seats.map((seat) => ["seat", seat]),
  ];

  const films = await li("/");
  assert.ok(films.text.includes("&lt;b>Tom &amp; &quot;Jerry&quot;&lt;/b> 猫"));
  const order = orderIn(await follow(await follow(films, "/film"), "/showing"));
  const other = orderIn(await wang("/showing?name=late"));

  await li("/lock", choice(order, "A-1", "A-2"));
  const clickedTwice = await li("/lock", choice(order, "A-1", "A-2"));
  assert.equal(clickedTwice.text.match(/A-1 A-2, 24.00 EUR: <b>locked/g).length, 1);

  const late = await wang("/lock", choice(other, "A-2", "A-3"));
  assert.equal(late.status, 409);
  assert.match(late.text, /quicker for A-2<.*value="A-2" disabled/s);
  assert.match((await wang("/lock", choice(other, "<i>"))).text, /no seat &lt;i>/);
  assert.equal((await wang("/lock", choice(other))).status, 400);
  assert.equal((await wang("/pay", { order: "nonsense" })).status, 400);
  for (const path of ["/pay", "/cancel"]) assert.equal((await wang(path, { order })).status, 409);
  assert.match((await wang("/orders")).text, /None yet/);

  await li("/pay", { order });
  assert.match((await li("/pay", { order })).text, /<b>sold/);
  assert.equal((await usher.ok("order", order)).paid, "24.00");
  assert.equal((await wang("/cancel", { order })).status, 409);
  assert.doesNotMatch((await li("/cancel", { order })).text, /<b>sold/);
  assert.equal((await usher.ok("order", order)).refunded, "24.00");

  await wang("/lock", choice(other, "A-2", "A-3"));
  assert.match((await wang("/cancel", { order: other })).text, /<b>released/);
});
