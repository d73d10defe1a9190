"""Plays two rounds and half of a third, and prints what it knows. It is written for the release."""

import asyncio
import json
import sys

from paigow_api import Client, refusals

PASSWORD = "only for this test"


async def deal(tables):
    number = (await tables[0].deal()).round
    for table in tables:
        await table.until(lambda table=table: table.view.round == number)


async def submit(table, tables):
    answer = await table.submit(table.hand.house_way_low, with_receipt=True)
    for each in tables:
        await each.until(lambda each=each: each.view.seq >= answer.seq)


async def main(address):
    async with Client(address) as client:
        account, guest = await client.sign_up("Lotus", PASSWORD), await client.guest("Bamboo")
        table_id = (await account.create_table(no_waits=True, time_limit=300)).table_id
        async with account.table(table_id) as first, guest.table(table_id) as second:
            tables = [first, second]
            await first.sit(1)
            try:
                await second.sit(1)
            except refusals.SeatTaken:
                await second.sit(2)
            for _ in range(2):
                await deal(tables)
                for table in tables:
                    await submit(table, tables)
            await deal(tables)
            await submit(first, tables)
            game = {
                "table_id": table_id,
                "seq": second.view.seq,
                "password": PASSWORD,
                "guest_token": guest.refresh_token,
                "guest_cards": list(second.hand.cards),
                "seats": [table.seat.number for table in tables],
                "stacks": [table.seat.stack for table in tables],
                "rounds": [round.reference async for round in guest.rounds(table_id)],
            }
    print(json.dumps(game))


asyncio.run(main(sys.argv[1]))
