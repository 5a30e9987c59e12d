// Reads QR codes with the device's camera. A code is reported once for as long as it stays in view.

import { sleep } from "../lib/api.js";
import { t } from "./messages.js";

const PAUSE_MS = 120;
const LONGEST_SIDE = 720;
/** A code has left once so many pictures lack it, which is some seconds: a shaky hand loses a few. */
const PICTURES_TO_LEAVE = 20;

/** @returns {Promise<typeof import("jsqr").default>} */
async function loadDecoder() {
  if (!("jsQR" in window)) {
    await new Promise((onload, onerror) => {
      const script = document.createElement("script");
      document.head.append(
        Object.assign(script, { src: "/vendor/jsqr/dist/jsQR.js", onload, onerror }),
      );
    });
  }
  return /** @type {any} */ (window).jsQR;
}

/**
 * @param {HTMLVideoElement} video
 * @param {Awaited<ReturnType<typeof loadDecoder>>} decode
 * @param {(code: string) => void} onCode
 */
async function watch(video, decode, onCode) {
  const canvas = document.createElement("canvas");
  const pen = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  /** @type {Map<string, number>} the picture that last had each code */
  const inView = new Map();
  for (let picture = 0; video.srcObject; await sleep(PAUSE_MS)) {
    const { videoWidth, videoHeight } = video;
    if (document.hidden || videoWidth === 0) continue;
    // A video pauses when its page is hidden, and would show one picture for ever.
    if (video.paused) video.play().catch(() => {});
    picture += 1;
    const scale = Math.min(1, LONGEST_SIDE / Math.max(videoWidth, videoHeight));
    [canvas.width, canvas.height] = [videoWidth * scale, videoHeight * scale];
    pen.drawImage(video, 0, 0, canvas.width, canvas.height);
    const { data, width, height } = pen.getImageData(0, 0, canvas.width, canvas.height);
    const code = decode(data, width, height, { inversionAttempts: "dontInvert" })?.data;
    if (code && !inView.has(code)) onCode(code);
    if (code) inView.set(code, picture);
    for (const [one, last] of inView) if (picture - last > PICTURES_TO_LEAVE) inView.delete(one);
  }
}

/** @param {(code: string) => void} onCode */
export async function openCamera(onCode) {
  const decode = await loadDecoder();
  const stream = await navigator.mediaDevices.getUserMedia({
    video: { facingMode: "environment", width: { ideal: 1280 } },
  });
  /** @type {HTMLVideoElement} */
  const video = Object.assign(document.createElement("video"), {
    srcObject: stream,
    muted: true,
    autoplay: true,
    playsInline: true,
    ariaLabel: t("camera.picture"),
  });
  watch(video, decode, onCode);
  return {
    video,
    /** False once the system has taken the camera away. */
    isOn: () => stream.active,
    close() {
      for (const track of stream.getTracks()) track.stop();
      video.srcObject = null;
    },
  };
}

/** @param {unknown} error why it did not open */
export function cameraFault(error) {
  const key = `camera.${error instanceof DOMException ? error.name : ""}`;
  return t.or(key, t("camera.failed"));
}
