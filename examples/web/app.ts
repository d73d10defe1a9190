// A page on its own origin. It signs in, opens a table, sits down, watches, and sets the bet.

import { Code, ConnectError, createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";

import { LobbyService } from "./gen/paigow/v1/lobby_pb";
import { TableService, type TableView } from "./gen/paigow/v1/table_pb";

const openForm = document.querySelector<HTMLFormElement>("#open")!;
const betForm = document.querySelector<HTMLFormElement>("#bet")!;
const tableLine = document.querySelector("#table")!;
const problemLine = document.querySelector("#problem")!;

let accessToken = "";

const authorize: Interceptor = (next) => (request) => {
  if (accessToken) request.header.set("authorization", `Bearer ${accessToken}`);
  return next(request);
};

function transportTo(baseUrl: string, protocol: string) {
  const options = { baseUrl, interceptors: [authorize] };
  if (protocol === "gRPC-Web") return createGrpcWebTransport(options);
  return createConnectTransport({ ...options, useBinaryFormat: protocol === "Connect, binary" });
}

function showTable({ tableId, bet, seats }: TableView): void {
  const seated = seats.filter((seat) => seat.playerId && !seat.arriving).length;
  tableLine.textContent = `Table ${tableId}: ${seated} seated, and the bet is ${bet}.`;
}

/** Shows the name of a refusal's Reason, or else of the status, with its message. */
function showProblem(error: unknown): void {
  const failure = ConnectError.from(error);
  const reason = failure.metadata.get("paigow-reason") ?? Code[failure.code];
  problemLine.textContent = `${reason}: ${failure.rawMessage}`;
}

function onSubmit(form: HTMLFormElement, act: (fields: FormData) => Promise<unknown>): void {
  form.onsubmit = (event) => {
    event.preventDefault();
    problemLine.textContent = "";
    act(new FormData(form)).catch(showProblem);
  };
}

onSubmit(openForm, async (fields) => {
  const transport = transportTo(String(fields.get("server")), String(fields.get("protocol")));
  const lobby = createClient(LobbyService, transport);
  const tables = createClient(TableService, transport);

  const { session } = await lobby.signInAsGuest({ name: "Web app" });
  accessToken = session!.accessToken;
  const { tableId } = (await lobby.createTable({})).table!;
  await tables.sit({ tableId });

  onSubmit(betForm, (typed) => tables.setBet({ tableId, bet: BigInt(String(typed.get("bet"))) }));
  openForm.hidden = true;
  betForm.hidden = false;
  for await (const update of tables.watchTable({ tableId })) {
    // A heartbeat has no view.
    if (update.view) showTable(update.view);
  }
});
