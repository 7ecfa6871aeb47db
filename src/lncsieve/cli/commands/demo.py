import logging

from lncsieve.cli import locus_options
from lncsieve.workflows.demo import demo

log = logging.getLogger(__name__)


def command(output: locus_options.Folder) -> None:
    """Annotate a small simulated example."""
    demo(output)
    log.info("Start with %s.", output / "report.html")
