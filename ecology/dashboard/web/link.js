// The page's state, and its line to Python.
const TOKEN = "ecology-token";
const CALM = 125; // milliseconds
const SILENCE = 4000; // milliseconds after which the line is taken to have dropped

export class Link {
  state = {};
  #listeners = {};
  #model;
  #lastHeard = performance.now();
  #stop = new AbortController();

  constructor(model) {
    this.#model = model;
    this.state.view = { animals: [], colour_by: "species", species: null };
  }

  /** Aborts when the view is taken down. */
  get signal() {
    return this.#stop.signal;
  }

  /** Call `listener` whenever one of these keys is set. */
  on(keys, listener) {
    for (const key of keys.split(" ")) (this.#listeners[key] ??= []).push(listener);
  }

  /** As `on`, but a few times a second at most: text that changes with each frame is costly. */
  onCalmly(keys, listener) {
    let [timer, last] = [null, -Infinity];
    const call = () => {
      last = performance.now();
      listener(this.state);
    };
    // The timer is only for the last change. Until then the text is painted with a frame, for less.
    this.on(keys, () => {
      clearTimeout(timer);
      if (performance.now() - last > CALM) call();
      else timer = setTimeout(call, CALM);
    });
  }

  set(news) {
    Object.assign(this.state, news);
    const listeners = Object.keys(news).flatMap((key) => this.#listeners[key] ?? []);
    for (const listener of new Set(listeners)) listener(this.state);
  }

  send(command, parameters = {}, buffers = []) {
    this.#model.send({ command, arguments: parameters }, undefined, buffers);
  }

  press(button) {
    this.send("press", { button });
  }

  /** Change what the page is looking at. */
  show(changes) {
    const view = { ...this.state.view, ...changes };
    if (JSON.stringify(view) === JSON.stringify(this.state.view)) return;
    this.set({ view });
    this.send("view", this.state.view);
  }

  connect() {
    // The token is stored only between pages, so that a duplicated tab gets a world of its own.
    const isPage = this.#model.get("is_page");
    let token = isPage ? sessionStorage.getItem(TOKEN) : null;
    if (isPage) {
      sessionStorage.removeItem(TOKEN);
      const keep = () => token && sessionStorage.setItem(TOKEN, token);
      window.addEventListener("pagehide", keep, { signal: this.signal });
      this.signal.addEventListener("abort", keep);
    }
    const greet = () => {
      this.#lastHeard = performance.now();
      this.send("hello", { token });
    };
    const hear = (news, buffers) => {
      this.#lastHeard = performance.now();
      if (news.greeting) {
        token = news.greeting.token;
        this.send("view", this.state.view);
      }
      if (news.frame) news.frame.planes = planesOf(news.frame.planes, buffers);
      if (news.download) news.download.content = buffers[0];
      if (news.serial % 6 === 0) requestAnimationFrame(() => this.send("seen", { serial: news.serial }));
      if (JSON.stringify(news.status) === JSON.stringify(this.state.status)) delete news.status;
      this.set(news);
    };
    this.#model.on("msg:custom", hear);
    const watchdog = setInterval(() => {
      if (!document.hidden && performance.now() - this.#lastHeard > SILENCE) greet();
    }, 500);
    this.signal.addEventListener("abort", () => {
      clearInterval(watchdog);
      this.#model.off("msg:custom", hear);
    });
    greet();
  }

  close() {
    this.#stop.abort();
  }
}

/** `widths` gives each plane's bytes a cell. Wide numbers must be aligned, so they are copied. */
function planesOf(widths, buffers) {
  const plane = (width, { buffer, byteOffset, byteLength }) => {
    if (width === 1) return new Uint8Array(buffer, byteOffset, byteLength);
    return new (width === 2 ? Uint16Array : Uint32Array)(buffer.slice(byteOffset, byteOffset + byteLength));
  };
  return Object.fromEntries(Object.entries(widths).map(([name, width], place) => [name, plane(width, buffers[place])]));
}
