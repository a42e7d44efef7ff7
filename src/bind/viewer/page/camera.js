// Moves of the camera, as changes to --orbit, --pan and --zoom. Distances are in heights of the picture, to the
// right and down.

const LEAST_ZOOM = 0.1;
const MOST_ZOOM = 1000;

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const numbers = (text, otherwise) => (text ? text.split(",").map(Number) : otherwise);

/** No more digits than matter, so that the command stays short. */
function text(values, decimals) {
  const rounded = values.map((value) => Number(value.toFixed(clamp(decimals, 0, 100))));
  return rounded.some(Boolean) ? rounded.join(",") : "";
}

export class Camera {
  #link;

  constructor(link) {
    this.#link = link;
  }

  get hasMoved() {
    const { orbit, pan, zoom } = this.#link.controls;
    return Boolean(orbit || pan || zoom);
  }

  get #zoom() {
    return Number(this.#link.controls.zoom || 1);
  }

  /** In degrees. It stops short of turning the picture upside down. */
  orbit(right, up) {
    const start = this.#link.state?.picture?.elevation;
    if (start === undefined) return;
    const [azimuth, elevation] = numbers(this.#link.controls.orbit, [0, 0]);
    const turn = azimuth + right;
    const angles = [turn - 360 * Math.round(turn / 360), clamp(elevation + up, -90 - start, 90 - start)];
    this.#link.change({ orbit: text(angles, 1) });
  }

  /** The picture follows the hand. */
  pan(x, y) {
    const picture = this.#link.state?.picture;
    if (!picture) return;
    const moved = numbers(this.#link.controls.pan, [0, 0, 0]).map(
      (value, axis) => value + (picture.up[axis] * y - picture.right[axis] * x) / this.#zoom,
    );
    const height = Math.hypot(...picture.up) / this.#zoom;
    this.#link.change({ pan: text(moved, Math.ceil(3.5 - Math.log10(height))) });
  }

  /** What is at (x, y) from the picture's middle stays there. */
  zoom(factor, x = 0, y = 0) {
    const zoom = Number(clamp(this.#zoom * factor, LEAST_ZOOM, MOST_ZOOM).toPrecision(4));
    const shift = this.#zoom / zoom - 1;
    this.pan(x * shift, y * shift);
    this.#link.change({ zoom: zoom === 1 ? "" : String(zoom) });
  }

  reset() {
    this.#link.change({ orbit: "", pan: "", zoom: "" });
  }
}
