// Which part of the world the map shows. Cells count from the bottom left, pixels from the top left.
const LARGEST_CELL = 64; // pixels

export class Camera {
  columns = 1;
  rows = 1;
  width = 1;
  height = 1;
  zoom = 1;
  x = 0.5;
  y = 0.5;

  get #fitted() {
    return Math.min(this.width / this.columns, this.height / this.rows);
  }

  /** Pixels to a cell. */
  get scale() {
    return this.#fitted * this.zoom;
  }

  toPixel(x, y) {
    return [this.width / 2 + (x - this.x) * this.scale, this.height / 2 - (y - this.y) * this.scale];
  }

  toWorld(left, top) {
    return [this.x + (left - this.width / 2) / this.scale, this.y - (top - this.height / 2) / this.scale];
  }

  /** The cell under a pixel, or the nearest one on the map. */
  cellAt(left, top) {
    const [x, y] = this.toWorld(left, top).map(Math.floor);
    return [clamp(x, 0, this.columns - 1), clamp(y, 0, this.rows - 1)];
  }

  /** The cells to ask for: those in view, and a margin for panning. */
  get window() {
    const step = 2 ** Math.ceil(Math.log2(Math.max(this.width, this.height) / this.scale / 16 + 1));
    const down = (value) => (Math.floor(value / step) - 1) * step;
    const up = (value) => (Math.ceil(value / step) + 1) * step;
    return [...this.toWorld(0, this.height).map(down), ...this.toWorld(this.width, 0).map(up)];
  }

  lookAt(x, y) {
    const within = (value, half, side) => (2 * half >= side ? side / 2 : clamp(value, half, side - half));
    this.x = within(x, this.width / 2 / this.scale, this.columns);
    this.y = within(y, this.height / 2 / this.scale, this.rows);
  }

  /** Zoom, and keep still the place under this pixel. */
  zoomBy(factor, left = this.width / 2, top = this.height / 2) {
    const [x, y] = this.toWorld(left, top);
    this.zoom = clamp(this.zoom * factor, 1, Math.max(LARGEST_CELL / this.#fitted, 1));
    const [movedX, movedY] = this.toWorld(left, top);
    this.lookAt(this.x + x - movedX, this.y + y - movedY);
  }
}

export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
