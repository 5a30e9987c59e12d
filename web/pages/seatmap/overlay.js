// Draws what lies over the seats: the stage, the labels, the selection and the cursor.

import { penOf, sprite } from "./glyphs.js";
import { clamp, contains } from "./grid.js";
import { isClose } from "./seat-layer.js";

/** @import { Camera } from "./camera.js" */
/** @import { Theme } from "./glyphs.js" */
/** @import { Label, Section, Stage } from "./landmarks.js" */
/** @import { MapScene } from "./viewport.js" */
/** @typedef {{pen: CanvasRenderingContext2D, camera: Camera, theme: Theme}} Easel */

/** A name would hide a section that is smaller than this. */
const LEAST_TAGGED_PX = 48;

/**
 * @param {Easel} easel
 * @param {number} size
 * @param {string} colour a token
 */
function setText({ pen, theme }, size, colour) {
  pen.font = `650 ${Math.round(size)}px ${theme.token("font-text")}`;
  pen.fillStyle = theme.token(colour);
}

/**
 * @param {Easel} easel
 * @param {Stage} stage
 * @param {string} text
 */
function drawStage(easel, stage, text) {
  const { pen, camera, theme } = easel;
  const width = (stage.right - stage.left) * camera.scale;
  const height = (stage.bottom - stage.top) * camera.scale;
  const depth = Math.min(width, height);
  pen.save();
  pen.translate(camera.screenX(stage.left) + width / 2, camera.screenY(stage.top) + height / 2);
  pen.fillStyle = theme.token(stage.inside ? "sunken" : "curtain-light");
  pen.beginPath();
  pen.roundRect(-width / 2, -height / 2, width, height, depth * (stage.inside ? 0.12 : 0.3));
  pen.fill();
  if (height > width && !stage.inside) pen.rotate(-Math.PI / 2);
  setText(
    easel,
    clamp(depth / 2.4, 10, stage.inside ? 22 : 15),
    stage.inside ? "muted" : "on-curtain",
  );
  pen.letterSpacing = "0.2em";
  pen.fillText(text.toUpperCase(), 0, 1, Math.max(width, height) * 0.9);
  pen.restore();
}

/**
 * @param {Easel} easel
 * @param {(Label | null)[]} labels
 */
function drawLabels({ pen, camera }, labels) {
  const view = camera.view(3);
  for (const label of labels) {
    if (!label || !contains(view, label.x, label.y)) continue;
    pen.fillText(label.text, camera.screenX(label.x), camera.screenY(label.y));
  }
}

/**
 * Names the sections from afar, leaving out each name that would cover another.
 * @param {Easel} easel
 * @param {Section[]} sections
 */
function drawSectionTags(easel, sections) {
  const { pen, camera, theme } = easel;
  const [paper, ink] = [theme.token("surface"), theme.token("text")];
  setText(easel, 11, "text");
  /** @type {{x: number, y: number, width: number}[]} */
  const tags = [];
  for (const section of sections) {
    const [x, y] = [camera.screenX(section.x), camera.screenY(section.y)];
    if (section.size * camera.scale < LEAST_TAGGED_PX) continue;
    if (x < 0 || y < 0 || x > camera.width || y > camera.height) continue;
    const width = pen.measureText(section.text).width + 10;
    if (
      tags.some(
        (tag) => Math.abs(tag.y - y) < 24 && Math.abs(tag.x - x) < (tag.width + width) / 2 + 8,
      )
    )
      continue;
    tags.push({ x, y, width });
    Object.assign(pen, { fillStyle: paper, globalAlpha: 0.85 });
    pen.beginPath();
    pen.roundRect(x - width / 2, y - 8, width, 16, 8);
    pen.fill();
    Object.assign(pen, { fillStyle: ink, globalAlpha: 1 });
    pen.fillText(section.text, x, y + 0.5);
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {MapScene} scene
 */
export function drawOverlay(canvas, scene) {
  const { camera, theme, layout, landmarks, stageName, selected, cursor } = scene;
  const pen = penOf(canvas);
  const easel = { pen, camera, theme };
  const ratio = canvas.width / camera.width;
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, camera.width, camera.height + 1);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });

  drawStage(easel, landmarks.stage, stageName);
  if (!isClose(scene)) {
    drawSectionTags(easel, landmarks.sections);
  } else {
    setText(easel, clamp(camera.scale * 0.42, 9, 14), "muted");
    drawLabels(easel, landmarks.rows);
    drawLabels(
      easel,
      landmarks.sections.map(({ heading }) => heading),
    );
  }

  // Chosen seats stay large enough to be found from afar.
  const size = Math.max(10, camera.scale);
  const tick = selected.size > 0 && sprite(theme.selected, Math.round(size * ratio));
  for (const seat of selected) {
    const [x, y] = [camera.screenX(layout.x[seat]), camera.screenY(layout.y[seat])];
    if (tick) pen.drawImage(tick, x - size / 2, y - size / 2, size, size);
  }
  if (cursor < 0) return;
  const [x, y] = [camera.screenX(layout.x[cursor]), camera.screenY(layout.y[cursor])];
  Object.assign(pen, { strokeStyle: theme.token("text"), lineWidth: 2 });
  pen.beginPath();
  pen.roundRect(x - size / 2, y - size / 2, size, size, size / 3);
  pen.stroke();
}
