// A verdict for the ears, since a doorkeeper looks at people and not at the screen.

/** @type {Record<string, {wave: OscillatorType, pitches: number[], seconds: number}>} */
const TUNES = {
  admitted: { wave: "sine", pitches: [880, 1320], seconds: 0.09 },
  left: { wave: "sine", pitches: [660, 440], seconds: 0.09 },
  refused: { wave: "square", pitches: [196, 147], seconds: 0.3 },
  unknown: { wave: "square", pitches: [330, 0, 330, 0, 330], seconds: 0.1 },
};

/** @type {AudioContext | undefined} */
let speaker;

// Browsers let a page start its sound only in answer to a key or a tap.
for (const type of ["keydown", "click"]) {
  addEventListener(type, () => (speaker ??= new AudioContext()).resume());
}

/** @param {string} verdict */
export function sound(verdict) {
  if (!speaker) return;
  const { wave, pitches, seconds } = TUNES[verdict];
  const [voice, start] = [new OscillatorNode(speaker, { type: wave }), speaker.currentTime];
  pitches.forEach((pitch, at) => voice.frequency.setValueAtTime(pitch, start + at * seconds));
  voice.connect(new GainNode(speaker, { gain: 0.3 })).connect(speaker.destination);
  voice.start(start);
  voice.stop(start + pitches.length * seconds);
}
