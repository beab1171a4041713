// A control for every setting that the scenario and its plugins declare.
import { button, field, fill, h, hint, setOptions } from "./dom.js";

export function settings(link) {
  const search = h("input", { type: "search", placeholder: "Find a setting", "aria-label": "Find a setting", title: "Show only the settings that mention this" });
  const about = "Read the plugin files again, and start again with the same seed and edits";
  const reload = button("Reload plugins", about, () => link.press("reload_plugins"), "reset");
  const files = hint();
  link.on("world", ({ world }) => {
    reload.disabled = !world.plugin_files.length;
    files.textContent = world.plugin_files.join(", ") || "Start with --plugin FILE to work on one.";
  });

  const form = h("div.stack");
  let [rows, shape] = [new Map(), ""];
  link.on("settings notice", ({ settings }) => {
    if (!settings) return;
    const entries = entriesOf(settings, link);
    const keys = entries.map(({ key, help, choices }) => [key, help, choices]).join();
    if (keys !== shape) {
      [rows, shape] = [new Map(entries.map((entry) => [entry.key, settingRow(entry)])), keys];
      const sections = Map.groupBy(entries, ({ heading, section }) => `${heading}\n${section}`);
      let last = "";
      fill(form, [...sections.values()].map((members) => {
        const [{ heading, section }, previous] = [members[0], last];
        last = heading;
        return [heading !== previous && h("h3", heading), h("details", h("summary", section), members.map(({ key }) => rows.get(key)))];
      }));
    }
    for (const { key, value } of entries) rows.get(key).show(value);
  });
  search.oninput = () => {
    const wanted = search.value.trim().toLowerCase();
    for (const [key, row] of rows) row.hidden = !`${key} ${row.textContent}`.toLowerCase().includes(wanted);
    for (const section of form.querySelectorAll("details")) {
      section.hidden = !section.querySelector(".setting:not([hidden])");
      section.open = Boolean(wanted);
    }
  };
  return h("div.page", search, form, h("h3", "Plugins"), h("div", reload), files);
}

function entriesOf({ live, fixed, parts }, link) {
  const setting = (heading) => (entry) => {
    const [section, ...rest] = entry.key.split(".");
    const change = (value) => link.send("set", { key: entry.key, value });
    return { ...entry, heading, section: spaced(section), label: spaced(rest.join(": ")), change };
  };
  const part = ({ name, kind, help, used }) => ({
    key: `${kind}/${name}`,
    heading: "Starts the run again",
    section: kind === "barrier" ? "mating barriers" : "optional parts",
    label: kind === "barrier" ? name : `${name} (${kind})`,
    help,
    value: used,
    change: (used) => link.send("use", { name, kind, used }),
  });
  const byKey = (a, b) => a.key.split(".")[0].localeCompare(b.key.split(".")[0]);
  return [
    ...live.toSorted(byKey).map(setting("Takes effect now, as an event")),
    ...fixed.filter(({ key }) => key.startsWith("species.")).map(setting("Counts the species again")),
    ...fixed.filter(({ key }) => !key.startsWith("species.")).map(setting("Starts the run again")),
    ...parts.map(part),
  ];
}

const spaced = (name) => name.replaceAll("_", " ");

function settingRow({ key, label, help, unit, allowed, choices, value, change }) {
  const isFlag = typeof value === "boolean";
  const control = choices?.length
    ? setOptions(h("select"), choices.map((name) => [name, name]))
    : h("input", { type: isFlag ? "checkbox" : "text", inputMode: "decimal" });
  // What is no number goes as it was typed, so that Python can say what is allowed.
  const numberIn = (text) => (text.trim() && Number.isFinite(Number(text)) ? Number(text) : text);
  control.onchange = () => {
    if (isFlag) change(control.checked);
    else if (choices?.length) change(control.value);
    else change(Array.isArray(value) ? control.value.split(",").map(numberIn) : numberIn(control.value));
    control.blur();
  };
  const row = h("div.setting", field(label, control, allowed ? `${key}: ${allowed}` : key), hint(help, unit && ` (${unit})`));
  row.show = (now) => {
    if (isFlag) control.checked = now;
    else if (control !== document.activeElement) control.value = [now].flat().join(", ");
  };
  return row;
}
