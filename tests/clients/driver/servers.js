// The servers that all languages share. Each starts when a case first needs it.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Cluster } from "../../support/cluster.js";
import { Usher } from "../../support/usher.js";
import { Frames } from "./frames.js";

// Two rows of ten, of which B-9 and B-10 are a couple, and standing room.
const rows = ["A", "B"].flatMap((row) => Array.from({ length: 10 }, (_, at) => [row, at + 1]));
const hall = [
  "row,seat,section,category,kind,capacity",
  ...rows.map(([row, seat]) => `${row},${seat},,,${row === "B" && seat > 8 ? "couple" : ""},`),
  ",,floor,,area,500",
].join("\n");

// On a busy machine, locks would otherwise be shed.
export const patient = ["--burst-time", "1m"];

/** Writes PATH.pem and PATH.key. By default openssl makes an authority's. */
function makeCertificate(path, name, issuer, extensions = []) {
  const command = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name}`;
  const words = [
    ...command.split(" "),
    ...(issuer ? ["-CA", `${issuer}.pem`, "-CAkey", `${issuer}.key`] : []),
    ...extensions.flatMap((extension) => ["-addext", extension]),
    ...["-keyout", `${path}.key`, "-out", `${path}.pem`],
  ];
  execFileSync("openssl", words, { stdio: "pipe" });
  return path;
}

/** The server's is for 127.0.0.1. It has "localhost" only as its common name. */
function makeCertificates(files) {
  const make = (name, ...rest) => makeCertificate(join(files.folder, name), name, ...rest);
  const root = make("root");
  const intermediate = make("intermediate", root);
  const names = ["subjectAltName=IP:127.0.0.1", "basicConstraints=CA:FALSE"];
  const leaf = make("localhost", intermediate, names);
  const pems = [leaf, intermediate].map((path) => readFileSync(`${path}.pem`));
  const chain = files.file("chain.pem", Buffer.concat(pems));
  return {
    paths: { root, intermediate, leaf, stranger: make("stranger") },
    flags: ["--tls-certificate", chain, "--tls-key", `${leaf}.key`],
  };
}

export class Servers {
  #files = new Usher();
  #started = new Map();
  #hall = this.#files.file("hall.csv", hall);
  frames = new Frames(this.#files.folder);

  /** Resolves to the Usher of a kind. Unless it is `full`, it has the plan "hall" as `plan`. */
  get(kind) {
    if (!this.#started.has(kind)) this.#started.set(kind, this.#start(kind));
    return this.#started.get(kind);
  }

  async stop() {
    const started = await Promise.allSettled(this.#started.values());
    await Promise.all([this.#files, ...started.map(({ value }) => value)].map((it) => it?.stop()));
  }

  #start(kind) {
    const single = (flags, tokens) => Usher.start({ flags: [...patient, ...flags], tokens });
    const kinds = {
      single: async () => this.#withHall(await single([])),
      strict: async () => {
        const limits = "--max-requests-in-flight 16 --unread-pause-bytes 64KiB --unread-time 250ms";
        return this.#withHall(await single(limits.split(" ")));
      },
      full: () => single(["--min-free-disk", "1000000GiB", "--max-connections", "1"]),
      secure: async () => {
        const { paths, flags } = makeCertificates(this.#files);
        const usher = Object.assign(await single(flags, true), { certificates: paths });
        return this.#withHall(usher, ["--tls-ca", `${paths.root}.pem`]);
      },
      // The shard "main" has a standby, and "east" has the venue of that name.
      cluster: async () => {
        const cluster = await Cluster.start({ flags: patient });
        await (await cluster.addEngine({ shard: "east" })).start();
        await cluster.leader("east");
        for (const name of ["main", "east"])
          await cluster.ok("venue", "place", name, "--shard", name);
        return this.#withHall(cluster);
      },
    };
    return kinds[kind]();
  }

  async #withHall(usher, flags = []) {
    await usher.ok("plan", "import", "hall", this.#hall, ...flags);
    return Object.assign(usher, { plan: await usher.ok("plan", "show", "hall", ...flags) });
  }
}
