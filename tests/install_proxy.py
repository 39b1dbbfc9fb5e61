"""Put conda-forge's Caddy in a folder, for the hosting test. Unlike a system package, it starts no service."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def main(folder):
    packages = await solve(["conda-forge"], ["caddy"], virtual_packages=VirtualPackage.detect())
    await install(packages, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
