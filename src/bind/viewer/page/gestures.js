// The mouse, fingers and keys, as moves of the camera.

const DEGREES_PER_PIXEL = 0.4;
const ZOOM_PER_PIXEL = 0.0015;
const KEY_DEGREES = 5;
const KEY_PAN = 0.05;
const KEY_ZOOM = 1.2;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The middle of the first two pointers, and how far apart they are. */
function grip(pointers) {
  const [one, other = one] = pointers.values();
  return { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, span: Math.hypot(one.x - other.x, one.y - other.y) };
}

export function listenForGestures(surface, picture, camera) {
  const pointers = new Map();

  function zoomAt(factor, { x, y }) {
    const box = picture.getBoundingClientRect();
    if (box.height === 0) return;
    camera.zoom(factor, (x - box.x - box.width / 2) / box.height, (y - box.y - box.height / 2) / box.height);
  }

  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  });

  surface.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip(pointers);
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    const after = grip(pointers);
    const [x, y] = [after.x - before.x, after.y - before.y];
    if (pointers.size === 1 && event.buttons === 1 && !event.shiftKey) {
      camera.orbit(-x * DEGREES_PER_PIXEL, y * DEGREES_PER_PIXEL);
      return;
    }
    camera.pan(x / picture.clientHeight, y / picture.clientHeight);
    if (before.span > 0 && after.span > 0) zoomAt(after.span / before.span, after);
  });

  for (const end of ["pointerup", "pointercancel"]) {
    surface.addEventListener(end, (event) => pointers.delete(event.pointerId));
  }
  surface.addEventListener("contextmenu", (event) => event.preventDefault());

  surface.addEventListener("wheel", (event) => {
    event.preventDefault();
    // A wheel may count in lines, and a pinch on a touchpad comes as a slow wheel with Ctrl.
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    const speed = event.ctrlKey && Math.abs(pixels) < 50 ? 6 : 1;
    zoomAt(Math.exp(-pixels * speed * ZOOM_PER_PIXEL), { x: event.clientX, y: event.clientY });
  }, { passive: false });

  surface.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [x, y] = ARROWS[event.key] ?? [0, 0];
    if ((x || y) && event.shiftKey) camera.pan(x * KEY_PAN, y * KEY_PAN);
    else if (x || y) camera.orbit(-x * KEY_DEGREES, y * KEY_DEGREES);
    else if (event.key === "+" || event.key === "=") camera.zoom(KEY_ZOOM);
    else if (event.key === "-") camera.zoom(1 / KEY_ZOOM);
    else if (event.key === "0") camera.reset();
    else return;
    event.preventDefault();
  });
}
