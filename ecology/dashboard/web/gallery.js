// The window from which a world is chosen: bundled, blank or uploaded.
import { button, dialog, field, fill, h, hint } from "./dom.js";
import { filePicker } from "./files.js";

export function gallery(link) {
  const cards = h("div.gallery", hint("Finding the scenarios…"));
  const pictures = new Map();
  const element = dialog(
    "Choose a world",
    hint("Animals learn, breed and split into species. Pick a world, press play, and paint on it as it runs."),
    h("div.gallery-own", blank(link, () => element.close()), upload(link, () => element.close())),
    cards,
  );
  element.classList.add("wide");
  element.show = () => {
    if (!link.state.gallery) link.send("gallery");
    if (!element.open) element.showModal();
  };
  const card = ({ name, title, text }) => {
    pictures.set(name, h("div.picture"));
    const onclick = () => {
      link.send("open", { name });
      element.close();
    };
    const about = { type: "button", title: `Open the scenario "${name}"`, "aria-label": title, onclick };
    return h("button.scenario", about, pictures.get(name), h("b", title), h("span", text));
  };
  link.on("gallery", ({ gallery }) => fill(cards, gallery.map(card)));
  link.on("preview", ({ preview }) => fill(pictures.get(preview.name), h("img", { src: preview.picture, alt: "" })));
  let hasGreeted = false;
  link.on("greeting", ({ greeting }) => {
    if (greeting.needs_world && !hasGreeted) element.show();
    hasGreeted = true;
  });
  return element;
}

function blank(link, close) {
  const [width, height] = [0, 1].map(() => h("input", { type: "number", min: 1, value: 100 }));
  const torus = h("input", { type: "checkbox" });
  const create = button("Create", "Open an empty world of this size, to draw in", () => {
    link.send("blank", { width: Number(width.value), height: Number(height.value), torus: torus.checked });
    link.set({ sidebar: "Draw" });
    close();
  });
  return h(
    "section",
    h("h3", "A blank world"),
    h(
      "div.row",
      field("Width", width, "Cells from west to east"),
      field("Height", height, "Cells from south to north"),
      field("Wrap", torus, "Animals that leave at one edge come back at the other"),
      create,
    ),
  );
}

function upload(link, close) {
  const picker = filePicker(link, "Upload", "Open a file from this computer", (name, content) => {
    link.send("upload", { name }, [content]);
  });
  picker.input.addEventListener("change", close);
  const about = hint();
  link.on("greeting", ({ greeting }) => {
    picker.input.accept = greeting.upload_endings.join(",");
    about.textContent = `A scenario (.toml), a map (.png) or a saved run (.zip), up to ${greeting.upload_bytes / 2 ** 20} MB.`;
  });
  return h("section", h("h3", "Your own file"), h("div.row", picker, about));
}
