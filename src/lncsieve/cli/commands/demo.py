import logging

from lncsieve.cli import options
from lncsieve.workflows.demo import demo

log = logging.getLogger(__name__)


def command(output: options.Folder) -> None:
    """Annotate a small simulated example."""
    demo(output)
    log.info("Start with %s.", output / "report.html")
