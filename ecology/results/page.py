"""Pages of HTML that stand alone: one file, no script, no network."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import jinja2

from ecology.lineage.graph import species_colour


def percent(share: float) -> str:
    """Return a share as a percentage that never rounds some to none, or nearly all to all."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.995 <= share < 1:
        return ">99%"
    return f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"


def render_page(template: str, values: Mapping[str, Any], package: str = "ecology.results") -> str:
    """Fill a template from a package's `templates` folder. It may extend Ecology's `page.html`.

    Every value is escaped. The filters `commas`, `percent` and `species_colour` are at hand.
    """
    return _environment(package).get_template(template).render(values)


@cache
def _environment(package: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(p) for p in (package, "ecology.results")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(commas="{:,}".format, percent=percent, species_colour=species_colour)
    return environment
