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
    let [timer, isStale] = [null, false];
    const call = () => {
      isStale = Boolean(timer);
      if (timer) return;
      timer = setTimeout(() => {
        timer = null;
        if (isStale) call();
      }, CALM);
      listener(this.state);
    };
    this.on(keys, call);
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
      if (news.serial % 2 === 0) requestAnimationFrame(() => this.send("seen", { serial: news.serial }));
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

function planesOf(names, buffers) {
  const bytes = ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength);
  return Object.fromEntries(names.map((name, place) => [name, bytes(buffers[place])]));
}
