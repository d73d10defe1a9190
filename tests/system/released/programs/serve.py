"""Runs a stack in a data folder until standard input closes. It is written for the release."""

import asyncio
import json
import sys
from pathlib import Path

from paigow_tools.stack import Stack


async def main(data):
    async with Stack(data, bus="direct") as stack:
        where = {"address": stack.address, "database_url": stack.admin_database_url}
        print(json.dumps(where), flush=True)
        await asyncio.to_thread(sys.stdin.read)


asyncio.run(main(Path(sys.argv[1])))
