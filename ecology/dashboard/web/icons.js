// Line drawings on a 24 x 24 grid.
const PATHS = {
  tree: "M3 12h5M8 7v10M8 7h6M8 17h13M14 4v6M14 4h7M14 10h7",
  play: "M8 5v14l11-7z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  step: "M6 6v12l9-6zM18 6v12",
  reset: "M5 12a7 7 0 1 0 2.5-5.4L4 10M4 5v5h5",
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "m15 5 5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  pointer: "M6 4v14l4-3.5 2.5 5.5 2.5-1-2.5-5.5H18z",
  brush: "M3 17c3-9 6-10 7-6s3 8 6 3 4-6 5-7",
  line: "M5 19 19 5",
  rectangle: "M4 6h16v12H4z",
  cell: "M10 10h4v4h-4zM12 3v3M12 18v3M3 12h3M18 12h3",
  eraser: "m4 15 10-10 6 6-8 8H8zM9 10l6 6M12 19h8",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 1 0 .01 0",
  worlds: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  theme: "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z",
  dice: "M4 4h16v16H4zM8.5 8.5h.01M15.5 8.5h.01M12 12h.01M8.5 15.5h.01M15.5 15.5h.01",
  close: "M6 6l12 12M18 6 6 18",
};
const SVG = "http://www.w3.org/2000/svg";

export function icon(name) {
  const drawing = document.createElementNS(SVG, "svg");
  drawing.setAttribute("viewBox", "0 0 24 24");
  drawing.setAttribute("aria-hidden", "true");
  drawing.classList.add("glyph", `glyph-${name}`);
  drawing.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return drawing;
}
