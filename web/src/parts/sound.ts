// A few soft notes, which are made here and so need no download.

import { myPreferences } from "../storage/visitor";

/** Each note's pitch in hertz, and when it begins and how long it lasts in seconds. */
const SOUNDS = {
  drop: [
    [196, 0.2, 0.09],
    [247, 0.29, 0.05],
  ],
  refusal: [[131, 0, 0.12]],
  win: [
    [523, 0.35, 0.2],
    [659, 0.47, 0.2],
    [784, 0.59, 0.2],
    [1047, 0.71, 0.5],
  ],
  draw: [
    [440, 0.35, 0.2],
    [440, 0.55, 0.3],
  ],
  loss: [
    [330, 0.35, 0.25],
    [262, 0.55, 0.45],
  ],
} satisfies Record<string, [number, number, number][]>;

let audio: AudioContext | undefined;

export function playSound(name: keyof typeof SOUNDS): void {
  // Before the first tap a browser holds sounds back, and would play them all at once later.
  if (!myPreferences().hasSound || document.hidden || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  for (const [frequency, delay, length] of SOUNDS[name]) {
    const start = audio.currentTime + delay;
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.22, start).exponentialRampToValueAtTime(0.001, start + length);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + length);
  }
}
