// /scan: admits tickets that a camera sees, or that a hand scanner types.

import { startStaffPage } from "../staff/sign-in.js";
import { Action } from "../ui/action.js";
import { focusOn, html, live, nothing, repeat, when } from "../ui/draw.js";
import { field } from "../ui/fields.js";
import { remote } from "../ui/remote.js";
import { button, notice } from "../ui/widgets.js";
import { cameraFault, openCamera } from "./camera.js";
import { t } from "./messages.js";
import { countsCard, directionSwitch, post, postFields, showingsAtHand } from "./post.js";
import { Scans } from "./scans.js";
import { placeIn, scanLine, verdictPanel } from "./verdicts.js";

/** @import { Operator } from "../staff/operator.js" */
/** @import { Scan } from "./scans.js" */
/** @typedef {Awaited<ReturnType<typeof openCamera>>} Camera */

const CODE_AT_END = /[0-9a-z]{52}$/i;

// A hand scanner types wherever the focus was left. In a list, that would choose another showing.
addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
  const isText = /^\S$/.test(key) && !ctrlKey && !metaKey && !altKey;
  if (isText && !(target instanceof HTMLInputElement)) document.getElementById("code")?.focus();
});

/** @param {Operator} operator */
function door(operator) {
  const scans = new Scans(operator.api);
  const undoing = new Action({ about: () => scans.all[0]?.id, t });
  let typed = "";
  /** Counts the tries, since each opens the camera anew. It is 0 while none is wanted. */
  let cameraTry = 0;

  /** @param {string} text */
  function check(text) {
    const [code, gate] = [text.trim().toUpperCase(), post.gate.trim()];
    const where = { ...(post.showing && { showing: post.showing }), ...(gate && { gate }) };
    if (code) scans.check({ code, ...where, exit: post.exit });
  }

  // A failure is a value, or the browser would ask for the camera again and again.
  /** @type {(attempt: number) => Promise<{camera?: Camera, fault?: string}>} */
  const start = () =>
    openCamera(check).then(
      (camera) => ({ camera }),
      (error) => ({ fault: cameraFault(error) }),
    );
  const cameraOf = remote(start, { everyMs: Infinity, dispose: ({ camera }) => camera?.close() });

  function cameraView() {
    if (!isSecureContext) return notice("info", t("camera.insecure"));
    const { camera, fault } = (cameraTry > 0 && cameraOf(cameraTry).value) || {};
    const isOn = cameraTry > 0 && !fault && camera?.isOn() !== false;
    const toggle = () => (cameraTry = isOn ? 0 : cameraTry + 1);
    return html`${when(isOn && camera, ({ video }) => video)}
    ${when(fault, (text) => notice("bad", text))}
    ${button(t(isOn ? "camera.stop" : "camera.start"), toggle)}`;
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    check(typed);
    typed = "";
  }

  /** @param {{target: HTMLInputElement}} event */
  function type({ target }) {
    typed = target.value;
    scans.clear();
  }

  /** @param {KeyboardEvent} event a scanner may have typed into the gate's name */
  function leaveFields({ key, target }) {
    if (key !== "Enter" || !(target instanceof HTMLInputElement)) return;
    const code = CODE_AT_END.exec(post.gate)?.[0] ?? "";
    post.gate = post.gate.replace(CODE_AT_END, "");
    check(code);
    focusOn("#code");
  }

  /** @param {Scan} scan */
  async function undo(scan) {
    const answer = await scans.undo(scan);
    const news = answer.exit ? "exit" : answer.scanned_at ? "stillUsed" : "unused";
    return {
      tone: /** @type {const} */ ("info"),
      content: t(`undo.${news}`, { place: placeIn(answer) }),
    };
  }

  /** @param {Scan} scan */
  function actionFor(scan) {
    if (scan.verdict === "unknown") return button(t("again"), () => scans.check(scan.request));
    if (!scans.canUndo(scan)) return nothing;
    return undoing.button(t("undo"), () => undo(scan), { name: scan.id });
  }

  // On a phone, the focus would cover the verdict with a keyboard.
  if (matchMedia("not (pointer: coarse)").matches) focusOn("#code");

  return () => {
    const showings = showingsAtHand(operator);
    const counted = post.showing || scans.all.find(({ facts }) => facts.scan)?.facts.showing;
    const box = html`<input
      id="code"
      autocomplete="off"
      autocapitalize="characters"
      spellcheck="false"
      .value=${live(typed)}
      @input=${type}
    />`;
    const main = html`<h1 class="visually-hidden">${t("page.scan")}</h1>
      <div class="stack">
        ${directionSwitch(showings)} ${verdictPanel(operator, scans.current, post.exit)}
        ${when(scans.hasMissed, () => notice("bad", t("missed")))} ${cameraView()}
        <form class="row code-form" @submit=${submit}>
          ${field(t("code"), box)}<button class="button primary">${t("check")}</button>
        </form>
      </div>
      <div class="stack">
        ${when(counted, (name) => countsCard(operator, name))}
        <section class="card stack tight" ?hidden=${scans.all.length === 0}>
          <h2 class="small">${t("recent")}</h2>
          ${undoing.notice()}
          <ul class="scans">
            ${repeat(
              scans.all,
              ({ id }) => id,
              (scan) => scanLine(operator, scan, actionFor(scan)),
            )}
          </ul>
        </section>

        <section class="card stack tight post" @keydown=${leaveFields}>
          ${postFields(operator, showings)}
        </section>
      </div>`;
    return { title: t("page.scan"), classes: "scan-page", main };
  };
}

startStaffPage("door", door);
