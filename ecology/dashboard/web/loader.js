// A widget is one script. This one links the others, which come as text, so that the view needs
// no server of its own and works in a notebook too.
export default {
  async render({ model, el }) {
    const sources = model.get("modules");
    const addresses = {};
    const addressOf = (name) => {
      if (!addresses[name]) {
        const linked = sources[name].replace(
          /^(import [^;]+ from) "\.\/([\w.]+)";$/gm,
          (_, start, other) => `${start} "${addressOf(other)}";`,
        );
        addresses[name] = URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
      }
      return addresses[name];
    };
    const { mount } = await import(addressOf("main.js"));
    Object.values(addresses).forEach(URL.revokeObjectURL);
    return mount(model, el);
  },
};
