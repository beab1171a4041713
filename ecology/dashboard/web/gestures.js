// What the pointer does on the map: it paints with a tool, and otherwise pans and picks.
const CLICK = 4; // pixels that a click may slip

/** `sketches` gets the paint that Python has yet to confirm, and that under the pointer. */
export function listenToPointer(canvas, link, camera, sketches, moved) {
  let drag = null;
  const pixelOf = (event) => {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const sketchOf = (cells) => {
    const { tool, width, colour } = link.state.pen;
    return { colour, ...shapeOf(tool, cells, width) };
  };
  const isPainting = () => link.state.pen && link.state.pen.tool !== "pointer";

  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    const pixel = pixelOf(event);
    const cells = isPainting() && event.button === 0 ? [camera.cellAt(...pixel)] : null;
    drag = { start: pixel, from: [camera.x, camera.y], cells, hasMoved: false };
    sketches.wet = cells && sketchOf(cells);
    moved();
  };
  canvas.onpointermove = (event) => {
    const pixel = pixelOf(event);
    const cell = camera.cellAt(...pixel);
    if (drag?.cells) {
      if (String(cell) !== String(drag.cells.at(-1))) drag.cells.push(cell);
      sketches.wet = sketchOf(drag.cells);
    } else if (drag) {
      const [across, down] = [pixel[0] - drag.start[0], pixel[1] - drag.start[1]];
      drag.hasMoved ||= Math.hypot(across, down) > CLICK;
      if (drag.hasMoved) {
        camera.lookAt(drag.from[0] - across / camera.scale, drag.from[1] + down / camera.scale);
        if (link.state.following) link.set({ following: false });
      }
    } else if (isPainting()) sketches.wet = sketchOf([cell]);
    else return;
    moved();
  };
  canvas.onpointerup = (event) => {
    if (drag?.cells) {
      const { colour, ...shape } = sketches.wet;
      sketches.sent.push(sketches.wet);
      link.send("paint", { strokes: [{ ...link.state.pen.stroke, ...shape }] });
    } else if (drag && !drag.hasMoved && event.button === 0) {
      const [x, y] = camera.cellAt(...pixelOf(event));
      const isSecond = event.shiftKey || Boolean(link.state.wantsSecond);
      link.send("pick", { x, y, radius: Math.ceil(16 / camera.scale), is_second: isSecond });
    }
    release();
  };
  const release = () => {
    drag = sketches.wet = null;
    moved();
  };
  canvas.onpointercancel = canvas.onpointerleave = release;
  const zoom = (event) => {
    event.preventDefault();
    camera.zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), ...pixelOf(event));
    moved();
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
}

function shapeOf(tool, cells, width) {
  const [first, last] = [cells[0], cells.at(-1)];
  if (tool === "line") return { line: [first, last], width };
  if (tool === "brush" || tool === "eraser") return { line: [...cells], width };
  const corner = tool === "cell" ? last : first;
  const [low, high] = [Math.min, Math.max].map((pick) => [0, 1].map((axis) => pick(corner[axis], last[axis])));
  return { area: [...low, high[0] + 1, high[1] + 1] };
}
