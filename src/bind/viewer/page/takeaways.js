// Saving the picture, and copying the command that makes it.

import { byId, element, setText } from "./dom.js";

const NOTICE_MS = 1600;

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A line then breaks after a folder or before an option, and not after an option's dashes. */
function showCommand(box, command) {
  if (box.textContent === command) return;
  box.replaceChildren(...command.split(/(?<=.\/)|(?<= )(?=-)/).map((part) => element("span", part)));
}

export function setUpCopying(link) {
  const button = byId("copy");
  const label = button.textContent;
  let timer;

  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(await link.command());
      setText(button, "Copied");
    } catch {
      getSelection().selectAllChildren(byId("command"));
      setText(button, "Press Ctrl+C");
    }
    clearTimeout(timer);
    timer = setTimeout(() => setText(button, label), NOTICE_MS);
  });
  link.addEventListener("change", () => link.state && showCommand(byId("command"), link.state.command));
}

/** A click before the picture is finished waits for that, and a second click thinks better of it. */
export function setUpSaving(link, name) {
  const button = byId("save");
  const label = button.textContent;
  let wanted = false;

  async function update() {
    const { picture, finished, painting, reading } = link.state ?? {};
    // After an error there may be no better picture to wait for.
    const stalled = !painting && !reading;
    button.disabled = !picture || (stalled && !picture.finished);
    wanted &&= !button.disabled;
    const ready = wanted && (stalled || (finished && link.isCurrent && !reading));
    setText(button, wanted && !ready ? "Finishing…" : label);
    if (!ready) return;
    wanted = false;
    try {
      download(await link.finishedPicture(), name);
    } catch {
      // The view has changed meanwhile.
      wanted = true;
    }
  }

  button.addEventListener("click", () => {
    wanted = !wanted;
    update();
  });
  link.addEventListener("change", update);
}
