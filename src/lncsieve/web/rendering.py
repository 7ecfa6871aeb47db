"""The server's templates, set up like the report's. Every value put into one is escaped."""

from typing import Any

from jinja2 import PackageLoader

from lncsieve.report import rendering
from lncsieve.version import __version__

_templates = rendering.ENVIRONMENT.overlay(loader=PackageLoader("lncsieve.web"))
_templates.filters = {**_templates.filters, "thousands": "{:,}".format}


def render(template: str, /, **values: Any) -> str:
    return _templates.get_template(template).render(values, version=__version__)
