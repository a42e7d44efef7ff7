// The panel of settings.

import { byId, setText } from "./dom.js";

const SWITCHES = ["edges", "ortho"];
const MENUS = ["material", "finish", "view", "section", "environment", "background", "method", "quality", "size"];
const METHOD_TITLES = {
  path: "Path tracing",
  light: "Light tracing",
  photon: "Photon mapping",
  raycast: "Ray casting",
  zbuffer: "Z-buffer",
};

const capitalised = (name) => name[0].toUpperCase() + name.slice(1);

function fillMenus({ materials, views, lightings, panoramas, methods }) {
  for (const name of materials) byId("material").add(new Option(capitalised(name), name));
  for (const name of views) byId("view").add(new Option(capitalised(name), name));
  for (const name of lightings) byId("environment").add(new Option(capitalised(name), name));
  panoramas.forEach((name, number) => byId("environment").add(new Option(name, number)));
  for (const name of methods) byId("method").add(new Option(METHOD_TITLES[name] ?? capitalised(name), name));
}

/** The command line may have given what the menu lacks. */
function select(menu, value) {
  if (menu.value === value) return;
  if (![...menu.options].some((option) => option.value === value)) menu.add(new Option(value, value));
  menu.value = value;
}

function windowSize() {
  const { clientWidth, clientHeight } = byId("surface");
  return [clientWidth, clientHeight].map((length) => Math.max(Math.round(length * devicePixelRatio), 1)).join("x");
}

export function setUpSettings(link, menus) {
  const swatches = [...byId("swatches").querySelectorAll("button")];
  const [picker, exposure] = [byId("color"), byId("exposure")];
  const fillsWindow = () => byId("size").value === "window";
  fillMenus(menus);

  for (const name of MENUS) {
    byId(name).addEventListener("change", ({ target: { value } }) => {
      const fresh = name === "view" ? { orbit: "", pan: "", zoom: "" } : {};
      link.change({ [name]: value === "window" ? windowSize() : value, ...fresh });
    });
  }
  for (const name of SWITCHES) {
    byId(name).addEventListener("change", ({ target }) => link.change({ [name]: target.checked ? "on" : "" }));
  }
  new ResizeObserver(() => fillsWindow() && link.change({ size: windowSize() })).observe(byId("surface"));
  for (const swatch of swatches) {
    swatch.style.backgroundColor = swatch.value;
    swatch.addEventListener("click", () => link.change({ color: swatch.value }));
  }
  picker.addEventListener("input", () => link.change({ color: picker.value }));
  exposure.addEventListener("input", () => link.change({ exposure: exposure.valueAsNumber ? exposure.value : "" }));

  link.addEventListener("change", () => {
    if (!link.state) return;
    const { color, ...controls } = link.controls;
    if (controls.quality === "good") controls.quality = "";
    if (fillsWindow()) controls.size = "window";
    for (const name of MENUS) select(byId(name), controls[name]);
    for (const name of SWITCHES) byId(name).checked = Boolean(controls[name]);

    const chosen = swatches.find((swatch) => swatch.value === color) ?? picker;
    for (const swatch of [...swatches, picker]) swatch.classList.toggle("chosen", swatch === chosen);
    for (const swatch of swatches) swatch.setAttribute("aria-pressed", swatch === chosen);
    if (color && picker.value !== color) picker.value = color;

    const stops = Number(controls.exposure);
    exposure.value = stops;
    setText(byId("stops"), (stops > 0 ? "+" : stops < 0 ? "−" : "") + Math.abs(stops).toFixed(1));
  });
}
