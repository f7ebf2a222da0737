// Plays sounds through Web Audio, which browsers keep silent until the page has been touched.
const MOST_VOICES = 32; // of one sound at a time
const GRACE = 0.25; // seconds that a sound may start late and still be played whole

const context = new AudioContext();
const voices = new Set(); // playing, or waiting to

function wake() {
  if (context.state !== "running" && !document.hidden) context.resume().catch(() => {});
}

// A sound that had to wait joins in where it would be by now, so the first touch sets off no backlog.
function offsetOf({ loop, rate, since }) {
  const late = (performance.now() - since) / 1000;
  return loop || late < GRACE ? 0 : late * rate;
}

function start(voice) {
  const { buffer, volume, rate, loop } = voice, offset = offsetOf(voice);
  if (offset >= buffer.duration) return voices.delete(voice);
  const gain = new GainNode(context, { gain: volume });
  voice.source = new AudioBufferSourceNode(context, { buffer, playbackRate: rate, loop });
  voice.source.onended = () => (voices.delete(voice), gain.disconnect());
  voice.source.connect(gain).connect(context.destination);
  voice.source.start(0, offset);
}

function end(voice) {
  voices.delete(voice);
  voice.source?.stop();
}

const voicesOf = (buffer) => [...voices].filter((voice) => voice.buffer === buffer);

context.onstatechange = () => {
  if (context.state === "running") for (const voice of voices) if (!voice.source) start(voice);
};
// Browsers differ in which of these counts as a touch.
for (const name of ["keydown", "pointerdown", "pointerup", "touchend"]) addEventListener(name, wake, true);
// A hidden tab's game stands still, and so does its music.
document.addEventListener("visibilitychange", () => (document.hidden ? context.suspend() : wake()));

return {
  decode: (bytes) => context.decodeAudioData(bytes.buffer),

  play(buffer, volume, rate, loop) {
    const voice = { buffer, volume, rate, loop, since: performance.now() };
    voices.add(voice);
    voicesOf(buffer).slice(0, -MOST_VOICES).forEach(end);
    if (context.state === "running") start(voice);
    else if (navigator.userActivation?.hasBeenActive) wake(); // as by a gamepad, which sends no event
  },

  stop: (buffer) => voicesOf(buffer).forEach(end),
};
