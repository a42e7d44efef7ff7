// An animation's slider, and its playing. Frames that cannot be made in time are skipped.

import { byId, setText } from "./dom.js";

export function setUpTimeline(link) {
  const [slider, play] = [byId("frame"), byId("play")];
  let timer = null;

  function stop() {
    clearInterval(timer);
    timer = null;
    play.setAttribute("aria-pressed", false);
  }

  function start() {
    const [startTime, startFrame] = [performance.now(), slider.valueAsNumber];
    timer = setInterval(() => {
      const { frames, fps } = link.state.picture;
      const frame = (startFrame + Math.floor(((performance.now() - startTime) / 1000) * fps)) % frames;
      if (frame !== slider.valueAsNumber) link.change({ frame: String(frame) });
    }, 1000 / 30);
    play.setAttribute("aria-pressed", true);
  }

  play.addEventListener("click", () => (timer ? stop() : start()));
  slider.addEventListener("input", () => {
    stop();
    link.change({ frame: slider.value });
  });

  link.addEventListener("change", () => {
    const { frames = 0, fps } = link.state?.picture ?? {};
    byId("timeline").hidden = frames < 2;
    if (frames < 2 || link.closed) return stop();
    slider.max = frames - 1;
    slider.value = link.controls.frame;
    const seconds = (slider.value / fps).toFixed(2);
    setText(byId("time"), `${seconds} / ${(frames / fps).toFixed(2)} s`);
    slider.setAttribute("aria-valuetext", `${seconds} seconds, frame ${slider.value}`);
  });
}
