/** What the gateway's own calls answer. They are in no proto, so messages.d.ts lacks them. */
interface Answers {
  "Gateway/DescribeInvitation": { url: string; qr: string[] };
  "Gateway/AddBot": { tickets: Record<string, string> };
  "Gateway/TendBots": { tickets: Record<string, string> };
  "Gateway/DismissBot": object;
  "Gateway/WatchNews": News;
  "Gateway/WatchClub": News;
  "Gateway/WatchRoom": RoomChanges;
}

/** What a tab is told unasked. `WatchClub` has only the club. */
interface News {
  balance?: pb.Balance;
  players?: pb.Player[];
  maintenance?: boolean;
  /** The whole club at first, and then the fields that have changed. */
  club?: Partial<pb.Club>;
  renamed?: pb.Player[];
}

/** Tells each folder's bundle from another release's. scripts/bundle.js fills it in. */
declare const ON_DEMAND_DIGESTS: Record<string, string>;

/** How the room has changed. A watch's first update is the change from an empty list. */
interface RoomChanges {
  removed?: string[];
  /** To be inserted in this order, after the removals. `kind` is an index into `rules`. */
  added?: [
    place: number,
    id: string,
    title: string,
    kind: number,
    seated: number,
    waiting: number,
  ][];
  rules?: pb.TableRules[];
  counts?: Record<string, [seated: number, waiting: number]>;
  nextPageToken?: string;
  myTablesChanged?: true;
}
