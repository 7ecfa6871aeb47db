from lncsieve.cli.main import run

run()
