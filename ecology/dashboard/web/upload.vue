<!-- A button that reads a file. It sends no more than `most_bytes`, which the server then refuses. -->
<template>
  <span>
    <v-btn outlined :disabled="disabled" title="Open an experiment file (.toml) from this computer" @click="$refs.picker.click()">Upload</v-btn>
    <input ref="picker" type="file" accept=".toml" hidden @change="send" />
  </span>
</template>

<script>
module.exports = {
  methods: {
    async send({ target }) {
      const [file] = target.files;
      if (file) this.read(file.name, [await file.slice(0, this.most_bytes).arrayBuffer()]);
      target.value = "";
    },
  },
};
</script>
