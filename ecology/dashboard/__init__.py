"""The dashboard. `Session` steers a world; the rest shows one in a browser or a notebook."""
