"""Pictures of a run. `draw_...` fills axes that you give it; `..._picture` makes a whole figure."""
