// A real nginx with packaging/nginx.conf, in front of a gateway.
//
//   const web = await usher.web(["--guests", "--trusted-proxy", "127.0.0.1"]);
//   const url = await startNginx(usher, web);

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { freePort } from "./etcd.js";

const shipped = new URL("../../packaging/nginx.conf", import.meta.url);
const nobody = 65534;

/** The shipped file, changed only where an operator would change it. */
function site(changes) {
  return changes.reduce(
    (text, [pattern, replacement]) => {
      assert.ok(text.search(pattern) >= 0, `packaging/nginx.conf lacks ${pattern}`);
      return text.replace(pattern, replacement);
    },
    readFileSync(shipped, "utf8"),
  );
}

/** One process, so that nothing outlives it, which writes only in its own folder. */
const main = `
  daemon off;
  master_process off;
  pid nginx.pid;
  error_log stderr notice;
  events {}
  http {
    access_log off;
    ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${use};`).join(" ")}
    include usher.conf;
  }`;

/**
 * Starts nginx on a loopback port, never as root, and returns its URL. `usher.stop()` ends it.
 * With `tls`, it has a certificate that it signed itself; without, it speaks plain HTTP/1.1.
 * @param {import("./usher.js").Usher} usher
 * @param {{url: string}} gateway
 * @param {{tls?: boolean}} [options]
 * @returns {Promise<string>}
 */
export async function startNginx(usher, gateway, { tls = false } = {}) {
  const address = `127.0.0.1:${await freePort()}`;
  const folder = mkdtempSync(join(usher.folder, "nginx-"));
  const run = (program, args) => execFileSync(program, args, { cwd: folder, stdio: "pipe" });
  writeFileSync(join(folder, "nginx.conf"), main);
  writeFileSync(
    join(folder, "usher.conf"),
    site([
      [/127\.0\.0\.1:7480/, new URL(gateway.url).host],
      [/listen 443 (.*);/, `listen ${address} ${tls ? "$1" : ""};`],
      tls ? [/\/etc\/ssl\/usher/g, folder] : [/ssl_certificate.*/g, ""],
    ]),
  );
  if (tls) {
    run("openssl", [
      ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"],
      ...["-subj", "/CN=tickets.example", "-keyout", "privkey.pem", "-out", "fullchain.pem"],
    ]);
  }

  const command = ["/usr/sbin/nginx"];
  if (process.getuid() === 0) {
    chmodSync(usher.folder, 0o711);
    run("chown", ["-R", `${nobody}:${nobody}`, "."]);
    // These go to the setpriv through which every process of a test is started.
    command.unshift(`--reuid=${nobody}`, `--regid=${nobody}`, "--clear-groups");
  }
  const nginx = usher.spawn(["-e", "stderr", "-p", folder, "-c", "nginx.conf"], {}, command);
  // It says this once it listens.
  await nginx.printed(/getrlimit/);
  return `${tls ? "https" : "http"}://${address}`;
}
