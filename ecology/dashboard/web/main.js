// Puts the panels together.
import { designer } from "./designer.js";
import { button, choice, h } from "./dom.js";
import { gallery } from "./gallery.js";
import { inspector } from "./inspector.js";
import { Link } from "./link.js";
import { map } from "./map.js";
import { notices } from "./notices.js";
import { plots } from "./plots.js";
import { save } from "./save.js";
import { settings } from "./settings.js";
import { timeline } from "./timeline.js";
import { toolbar } from "./toolbar.js";
import { tree } from "./tree.js";
import { whatIf } from "./whatif.js";

export function mount(model, el) {
  const link = new Link(model);
  const root = h("div.eco.empty", { tabIndex: -1, style: { height: model.get("height") } });
  link.on("dark", ({ dark }) => root.classList.toggle("dark", dark)); // before the charts read it
  const [worlds, saving] = [gallery(link), save(link)];
  const charts = h("div.charts", tree(link, root), plots(link, root));
  const panels = h("main", sidebar(link), map(link), charts);
  root.append(toolbar(link, worlds, saving), panels, timeline(link), worlds, saving, notices(link));
  el.append(root);

  link.on("status", ({ status }) => root.classList.toggle("empty", !status.is_open));
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  const followScheme = () => link.set({ dark: scheme.matches });
  scheme.addEventListener("change", followScheme, { signal: link.signal });
  followScheme();
  const keys = model.get("is_page") ? document : root;
  keys.addEventListener("keydown", (event) => shortcut(link, event), { signal: link.signal });
  link.connect();
  return () => link.close();
}

function sidebar(link) {
  const pages = [
    ["Draw", "Paint terrain, plants and animals", designer(link)],
    ["Inspect", "Look into an animal or a species", inspector(link)],
    ["Settings", "Change the rules of the world", settings(link)],
    ["What if", "Leave events out, and compare outcomes", whatIf(link)],
  ];
  const options = pages.map(([name, title]) => [name, button(name, title)]);
  const tabs = choice("tabs", options, (chosen) => {
    for (const [name, , page] of pages) page.hidden = name !== chosen;
  });
  tabs.choose("Draw");
  link.on("sidebar", ({ sidebar }) => tabs.choose(sidebar));
  return h("aside.card", tabs, pages.map(([, , page]) => page));
}

function shortcut(link, event) {
  if (!link.state.status?.is_open || event.target.closest("input, select, dialog")) return;
  const key = event.key.toLowerCase();
  const command = event.ctrlKey || event.metaKey;
  if (command && (key === "z" || key === "y")) link.press(key === "y" || event.shiftKey ? "redo" : "undo");
  else if (key === " " && !event.target.closest("button, summary")) {
    link.press(link.state.status.playing ? "pause" : "play");
  } else return;
  event.preventDefault();
  event.stopPropagation();
}
