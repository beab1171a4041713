<!-- An experiment's replicates, each with a link to its world. -->
<template>
  <v-data-table :headers="headers" :items="rows" :items-per-page="15" :mobile-breakpoint="0" dense>
    <template v-slot:item.link="{ item }">
      <a v-if="item.link" :href="item.link" target="_blank" rel="noopener" :aria-label="`Open ${item.c0}, replicate ${item.c1}`">Open</a>
    </template>
  </v-data-table>
</template>
