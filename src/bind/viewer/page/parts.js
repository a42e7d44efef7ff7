// The list of parts: to pick one, to hide some, and to give the picked one a look of its own.

import { byId, element, setText } from "./dom.js";

const linesOf = (text) => (text ?? "").split("\n").filter(Boolean);

/** A pattern has no way to quote, so these stand for themselves only as ?. */
const patternFor = (name) => name.replace(/[*\n]/g, "?");

function matches(pattern, name) {
  const quoted = pattern.replace(/[.+^${}()|[\]\\]/g, "\\$&");
  return new RegExp(`^${quoted.replaceAll("?", ".").replaceAll("*", ".*")}$`, "isu").test(name);
}

export function setUpParts(link, menus) {
  const [list, material, color] = [byId("part-list"), byId("part-material"), byId("part-color")];
  let names = [];
  let picked = null;

  const isHidden = (name) => linesOf(link.controls.hide).some((pattern) => matches(pattern, name));
  const isForPicked = (line) => line.slice(0, line.lastIndexOf("=")) === patternFor(picked);

  function pickedLook() {
    const words = linesOf(link.controls.part).findLast(isForPicked)?.split("=").pop().split(",") ?? [];
    const isMaterial = (word) => menus.materials.includes(word);
    return { material: words.find(isMaterial) ?? "", color: words.find((word) => !isMaterial(word)) ?? "" };
  }

  function dress(change) {
    const look = Object.values({ ...pickedLook(), ...change }).filter(Boolean);
    const others = linesOf(link.controls.part).filter((line) => !isForPicked(line));
    link.change({ part: [...others, ...(look.length > 0 ? [`${patternFor(picked)}=${look}`] : [])].join("\n") });
  }

  /** A pattern from the command line may hide several, so they are all named anew. */
  function setHidden(name, hidden) {
    const all = names.filter((other) => (other === name ? hidden : isHidden(other)));
        link.change({ hide: all.map(patternFor).join("\n") });
  }

  function rowFor(name) {
    const box = Object.assign(document.createElement("input"), { type: "checkbox" });
    box.setAttribute("aria-label", `Show ${name}`);
    box.addEventListener("change", () => setHidden(name, !box.checked));
    const button = Object.assign(element("button", name), { className: "quiet", title: name });
    button.addEventListener("click", () => {
      picked = picked === name ? null : name;
      show();
    });
    const row = document.createElement("li");
    row.append(box, button);
    return row;
  }

  function show() {
    const parts = link.state?.picture?.parts ?? [];
    if (parts.length !== names.length || parts.some((name, i) => name !== names[i])) {
      names = parts;
      list.replaceChildren(...names.map(rowFor));
      if (!names.includes(picked)) picked = null;
    }
    byId("parts").hidden = names.length < 2;
    names.forEach((name, i) => {
      const [box, button] = list.children[i].children;
      box.checked = !isHidden(name);
      button.setAttribute("aria-pressed", name === picked);
    });
    byId("part-look").hidden = picked === null;
    if (picked === null) return;
    const look = pickedLook();
    setText(byId("part-name"), picked);
    material.value = look.material;
    if (/^#[0-9a-f]{6}$/i.test(look.color)) color.value = look.color;
    byId("part-reset").disabled = !look.material && !look.color;
  }

  material.append(...[...byId("material").options].map((option) => option.cloneNode(true)));
  material.addEventListener("change", () => dress({ material: material.value }));
  color.addEventListener("input", () => dress({ color: color.value }));
  byId("part-reset").addEventListener("click", () => dress({ material: "", color: "" }));
  link.addEventListener("change", show);
}
