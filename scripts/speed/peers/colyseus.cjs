// Colyseus, with a room that keeps nothing: it tells all six of a move, and acknowledges it.
const { SEATS, main } = require("./load.cjs");

async function serve(port) {
  const { Room, Server } = require("@colyseus/core");
  const { WebSocketTransport } = require("@colyseus/ws-transport");
  class Table extends Room {
    onCreate() {
      this.maxClients = SEATS;
      this.onMessage("move", (client, move) => {
        this.broadcast("moved", move);
        client.send("done", move.number);
      });
    }
  }
  const server = new Server({ transport: new WebSocketTransport(), greet: false });
  server.define("table", Table);
  await server.listen(port, "127.0.0.1");
}

const roomIds = new Map();

const joiner = (port) => async (table, seat, movers) => {
  const { Client } = require("@colyseus/sdk");
  const client = new Client(`ws://127.0.0.1:${port}`);
  const room = await (seat ? client.joinById(roomIds.get(table)) : client.create("table"));
  roomIds.set(table, room.roomId);
  room.onMessage("moved", (move) => movers[move.seat].confirm(seat, move.number));
  room.onMessage("done", (number) => movers[seat].confirm(SEATS, number));
  return (number) => room.send("move", { seat, number });
};

main({ serve, witnesses: SEATS + 1, joiner });
