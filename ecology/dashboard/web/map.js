// The map panel: the canvas, its menus and its legend.
import { Camera } from "./camera.js";
import { field, fill, h, iconButton, saveFile, setOptions, swatch } from "./dom.js";
import { listenToPointer } from "./gestures.js";
import { drawSelection, drawSketch } from "./overlays.js";
import { SHAPES_FROM, drawFrame } from "./scenery.js";

const FOLLOWING_SCALE = 18; // pixels to a cell

export function map(link) {
  const canvas = h("canvas.map", { role: "img", "aria-label": "The map" });
  const context = canvas.getContext("2d");
  const camera = new Camera();
  const sketches = { sent: [], wet: null };
  const legend = h("div.legend");
  let isQueued = false;

  function draw() {
    isQueued = false;
    const { frame, view, following } = link.state;
    if (!frame) return;
    const followed = following && frame.selected[view.animals[0]];
    if (followed) camera.lookAt(followed[0] + 0.5, followed[1] + 0.5);
    link.show({ window: camera.window });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, camera.width, camera.height);
    drawFrame(context, camera, link.state);
    drawSelection(context, camera, link.state);
    for (const sketch of [...sketches.sent, sketches.wet]) if (sketch) drawSketch(context, camera, sketch, 0.7);
    showLegend(legend, link, camera.scale >= SHAPES_FROM);
    canvas.dispatchEvent(new CustomEvent("drawn", { detail: frame.tick }));
  }
  function redraw() {
    if (!isQueued) requestAnimationFrame(draw);
    isQueued = true;
  }
  function zoom(factor) {
    camera.zoomBy(factor);
    redraw();
  }

  const stage = h("div.stage", canvas);
  new ResizeObserver(() => {
    Object.assign(camera, { width: stage.clientWidth || 1, height: stage.clientHeight || 1 });
    Object.assign(canvas, { width: camera.width * devicePixelRatio, height: camera.height * devicePixelRatio });
    zoom(1);
  }).observe(stage);
  listenToPointer(canvas, link, camera, sketches, redraw);
  link.on("world", ({ world }) => {
    const isSameSize = camera.columns === world.width && camera.rows === world.height;
    Object.assign(camera, { columns: world.width, rows: world.height });
    zoom(isSameSize ? 1 : 0);
  });
  link.on("opened", () => zoom(0));
  link.on("frame view animals", redraw);
  link.on("painted", () => sketches.sent.shift());
  link.on("notice", redraw);
  link.on("greeting", () => (sketches.sent = []));
  link.on("following", ({ following }) => following && zoom(Math.max(FOLLOWING_SCALE / camera.scale, 1)));
  link.on("pen", ({ pen }) => canvas.classList.toggle("painting", pen.tool !== "pointer"));

  const snap = () => canvas.toBlob((blob) => saveFile("map.png", blob));
  const buttons = h(
    "div.row.tight.end",
    iconButton("minus", "Zoom out", "Zoom out", () => zoom(0.5)),
    iconButton("plus", "Zoom in", "Zoom in, or turn the mouse wheel. Drag to move about.", () => zoom(2)),
    iconButton("fit", "Whole world", "Show the whole world", () => zoom(0)),
    iconButton("camera", "Save map", "Download this view of the map", snap),
  );
  return h("section.card.map-panel", h("header", menus(link), buttons), stage, legend);
}

function menus(link) {
  const colour = h("select", { onchange: () => link.show({ colour_by: colour.value }) });
  const shade = h("select", { onchange: () => link.show({ shade_by: shade.value }) });
  const shading = field("Shade by", shade, "The layer that darkens the ground");
  link.on("world", ({ world }) => {
    setOptions(colour, Object.entries(world.colourings));
    fill(shade);
    setOptions(shade, [...world.layers.map(({ name }) => [name, name]), ["", "nothing"]], world.shade);
    shading.hidden = !world.layers.length;
    link.show({ colour_by: colour.value, shade_by: shade.value });
  });
  link.on("view", ({ view }) => {
    colour.value = view.colour_by;
    shade.value = view.shade_by;
  });
  return [field("Colour by", colour, "What the animals' colours show"), shading];
}

function showLegend(element, link, hasShapes) {
  const { frame, world, view } = link.state;
  const shapes = hasShapes && frame.planes.size && "larger shape: larger animal";
  const diets = hasShapes && frame.planes.hunter && "● eats plants  ▲ eats meat";
  const shades = frame.shade_range?.map((value) => Number(value.toPrecision(3)));
  const notes = [shapes, diets, shades && `${view.shade_by}: ${shades[0]} light, ${shades[1]} dark`].filter(Boolean);
  const key = JSON.stringify([frame.legend, world.terrains, world.items, notes, view.species]);
  if (element.key === key) return;
  element.key = key;
  const isCrowded = frame.legend.length > 5 && frame.legend.some(({ species }) => species);
  const animalEntry = ({ label, colour, species }) => {
    if (!species) return h("span", swatch(colour), label);
    const onclick = () => link.set({ chosenSpecies: species });
    const about = { type: "button", title: `Light up ${label}`, "aria-pressed": species === view.species, onclick };
    return h("button.plain", about, swatch(colour), isCrowded ? String(species) : label);
  };
  const land = [...world.terrains, ...world.items];
  fill(
    element,
    h(isCrowded ? "div.crowded" : "div", isCrowded && "species ", frame.legend.map(animalEntry)),
    h("div", land.map(({ name, colour, help }) => h("span", { title: help }, swatch(colour, "square"), name)), notes.map((note) => h("span", note))),
  );
}
