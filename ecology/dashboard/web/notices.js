// Messages, and the sign that a long job is in hand.
import { button, fill, h, iconButton, setText } from "./dom.js";

const SHOWN_FOR = 7000; // milliseconds; errors stay until they are closed

export function notices(link) {
  const [words, bar] = [h("span"), h("progress")];
  const stop = button("Stop", "Leave the world as it was", () => link.send("cancel"));
  const busy = h("div.notice.busy", { role: "status", hidden: true }, words, bar, stop);
  link.on("status", ({ status }) => {
    busy.hidden = !status.activity;
    setText(words, `${status.activity}…`);
    stop.hidden = !status.progress;
    if (status.progress) bar.value = status.progress;
    else bar.removeAttribute("value");
  });

  const latest = h("div");
  link.on("notice", ({ notice }) => {
    if (!notice) return fill(latest);
    const close = iconButton("close", "Dismiss", "Close this message", () => box.remove());
    const kind = notice.is_error ? "fault" : "news";
    const box = h(`div.notice.${kind}`, { role: notice.is_error ? "alert" : "status" }, h("span", notice.text), close);
    fill(latest, box);
    if (!notice.is_error) setTimeout(() => box.remove(), SHOWN_FOR);
  });
  link.on("opened", () => fill(latest));
  return h("div.notices", latest, busy);
}
