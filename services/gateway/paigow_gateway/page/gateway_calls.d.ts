/** What the gateway's own calls answer. They are in no proto, so messages.d.ts lacks them. */
interface Answers {
  "Gateway/DescribeInvitation": { url: string; qr: string[] };
  "Gateway/AddBot": { tickets: Record<string, string> };
  "Gateway/TendBots": { tickets: Record<string, string> };
  "Gateway/DismissBot": object;
}
