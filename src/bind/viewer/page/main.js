// The picture, and what is said about it.

import { Camera } from "./camera.js";
import { byId, element, setText } from "./dom.js";
import { listenForGestures } from "./gestures.js";
import { Link } from "./link.js";
import { setUpParts } from "./parts.js";
import { setUpSettings } from "./settings.js";
import { setUpCopying, setUpSaving } from "./takeaways.js";
import { setUpTimeline } from "./timeline.js";

const link = new Link();
const camera = new Camera(link);
const image = byId("picture");

/** The browser keeps the last picture on show until this one is there. */
async function loadPicture({ picture }) {
  if (!picture || picture.number === link.state?.picture?.number) return;
  await new Promise((resolve, reject) => {
    Object.assign(image, { onload: resolve, onerror: reject, src: `picture?${picture.number}` });
  });
  byId("stage").style.setProperty("--aspect", picture.width / picture.height);
  image.hidden = false;
}

function condition() {
  if (link.closed) return ["closed", "Closed"];
  const { reading, error, finished, picture } = link.state;
  if (reading) return ["reading", "Reading"];
  if (error) return ["error", "Error"];
  if (finished && link.isCurrent) return ["finished", `${picture.width} × ${picture.height}`];
  return ["refining", "Refining"];
}

function showError(title, text) {
  byId("error").hidden = !text;
  setText(byId("error-title"), title);
  setText(byId("error-text"), text);
}

function showWarnings(warnings) {
  byId("warnings").hidden = warnings.length === 0;
  if (byId("warning-list").textContent === warnings.join("")) return;
  setText(byId("warning-count"), warnings.length === 1 ? "1 warning" : `${warnings.length} warnings`);
  byId("warning-list").replaceChildren(...warnings.map((text) => element("li", text)));
}

function show() {
  const [name, words] = condition();
  document.body.dataset.state = name;
  setText(byId("status"), words);
  byId("progress").value = name === "refining" && link.isCurrent ? link.state.progress : 0;
  for (const part of document.querySelectorAll("aside, #surface, #timeline, #hints")) part.inert = link.closed;
  if (link.closed) {
    return showError("The viewer does not answer", "If it has ended, run raywright view again and open its new address.");
  }
  const { error, warnings, picture } = link.state;
  showError(picture ? "Error: this is the last good picture" : "Error: save the file to try again", error);
  showWarnings(warnings);
  image.classList.toggle("transparent", link.controls.background === "transparent");
  byId("reset").disabled = !camera.hasMoved;
}

const menus = await link.menus();
document.title = `${menus.name} · Raywright`;
setText(byId("name"), menus.name);
image.alt = menus.name;

listenForGestures(byId("surface"), image, camera);
byId("reset").addEventListener("click", () => camera.reset());
setUpSettings(link, menus);
setUpParts(link, menus);
setUpTimeline(link);
setUpCopying(link);
setUpSaving(link, menus.pictureName);
link.addEventListener("change", () => (link.state || link.closed) && show());
link.follow(loadPicture);
