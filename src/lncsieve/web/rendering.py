"""The templates. Every value put into one is escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from lncsieve.version import __version__

_templates = Environment(
    loader=PackageLoader("lncsieve.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["thousands"] = "{:,}".format
_templates.globals["version"] = __version__


def render(template: str, /, **values: Any) -> str:
    return _templates.get_template(template).render(values)
