"""Start the dashboard."""

import argparse
import os

from polscale_core.places import DASHBOARD


def run(arguments: argparse.Namespace) -> list[str]:
    from streamlit.web.cli import main

    if arguments.shared:
        os.environ["POLSCALE_SHARED"] = "1"
    options = {"--server.port": arguments.port, "--server.address": arguments.address}
    flags = [str(word) for option in options.items() if option[1] is not None for word in option]
    for host in arguments.allow_host:
        flags += ["--server.allowedHosts", host]
    main(["run", str(DASHBOARD / "app.py"), *flags], prog_name="polscale")
    return []
