// Generated from proto/paigow/v1 by scripts/generate.py. Do not edit.
// These are messages as the gateway sends them: proto3 JSON with defaults present, 64-bit integers
// as numbers and bytes as base64.

declare namespace pb {
  interface AcceptInvitationResponse {
    table: Listing;
  }
  interface Account {
    player: Player;
    standing: Standing;
    member: boolean;
    memberId: string;
    signInName: string;
    email: string;
    hasPassword: boolean;
    hasSignOn: boolean;
    staffRole: Role;
    joinedMs: number;
    mutedUntilMs: number;
    banned: boolean;
    bannedUntilMs: number;
    unranked: boolean;
    unclaimed: boolean;
    application: string;
    erased: boolean;
  }
  interface Act {
    atMs: number;
    operator: string;
    tokenId: string;
    kind: string;
    subject: string;
    detail: string;
    reason: string;
  }
  interface ActPage {
    acts: Act[];
    nextPageToken: string;
  }
  type Admission =
    | "ADMISSION_UNSPECIFIED"
    | "ADMISSION_OPEN"
    | "ADMISSION_ACCOUNTS"
    | "ADMISSION_APPROVAL"
    | "ADMISSION_INVITATION";
  interface AnnounceResponse {
    club: Club;
  }
  interface Announcement {
    text: string;
    atMs: number;
    untilMs: number;
  }
  interface Balance {
    wallet: number;
    escrow: number;
    stacks: number;
    total: number;
    winnings: number;
    rounds: number;
    canRefill: boolean;
  }
  interface BeginLinkingResponse {
    url: string;
    ticket: string;
  }
  interface BeginSignOnResponse {
    url: string;
    ticket: string;
  }
  interface BetSet {
    playerId: string;
    bet: number;
  }
  interface BoardLine {
    playerId: string;
    place: number;
    winnings: number;
    hands: number;
    ratedHands: number;
    gaveUp: number;
  }
  interface BuyInCancelled {
    playerId: string;
    buyIn: number;
    reason: string;
    topUp: boolean;
  }
  interface BuyInCompleted {
    playerId: string;
    buyIn: number;
    amount: number;
    topUp: boolean;
  }
  interface BuyInReserved {
    playerId: string;
    seat: number;
    amount: number;
    orLess: boolean;
    bot: boolean;
    topUp: boolean;
    entropyCommitment: string;
  }
  interface CancelLinkResponse {
  }
  interface CancelTournamentResponse {
    tournament: Tournament;
  }
  type Cancellation =
    | "CANCELLATION_UNSPECIFIED"
    | "CANCELLATION_BY_HOST"
    | "CANCELLATION_BY_STAFF"
    | "CANCELLATION_TOO_FEW_ENTRANTS"
    | "CANCELLATION_MISSED_START"
    | "CANCELLATION_NOBODY_PLACED";
  type Category =
    | "CATEGORY_UNSPECIFIED"
    | "CATEGORY_HIGH_CARD"
    | "CATEGORY_PAIR"
    | "CATEGORY_TWO_PAIR"
    | "CATEGORY_THREE_OF_A_KIND"
    | "CATEGORY_STRAIGHT"
    | "CATEGORY_FLUSH"
    | "CATEGORY_FULL_HOUSE"
    | "CATEGORY_FOUR_OF_A_KIND"
    | "CATEGORY_STRAIGHT_FLUSH"
    | "CATEGORY_FIVE_ACES";
  interface ChangePasswordResponse {
  }
  interface ChatLine {
    playerId: string;
    text: string;
    atMs: number;
  }
  interface CheckNameResponse {
    hasAccount: boolean;
  }
  interface ChoreStatus {
    name: string;
    everDone: boolean;
    ageSeconds: number;
    maxAgeSeconds: number;
  }
  interface ClaimRefillResponse {
    balance: Balance;
  }
  interface ClocksRestarted {
    deadlineMs: number;
    offersUntilMs: number;
  }
  interface CloseReportResponse {
  }
  interface CloseTableResponse {
    closed: boolean;
  }
  interface ClosingBegan {
  }
  interface Club {
    name: string;
    colour: string;
    houseRules: string;
    language: string;
    logoId: string;
    admission: Admission;
    reservesNames: boolean;
    announcement?: Announcement;
    signOnName: string;
    sendsEmail: boolean;
    pageUrl: string;
    timeZone: string;
  }
  interface CreateSeriesResponse {
    series: Series;
  }
  interface CreateTableResponse {
    table: Listing;
  }
  interface CreateTournamentRequest {
    requestId: string;
    title: string;
    private: boolean;
    startsAtMs: number;
    maxEntrants: number;
    minEntrants: number;
    rounds: number;
    roundsPerStage: number;
    scoring: Scoring;
    payTable: string;
    fee: number;
    prizePercents: number[];
    seats: number;
    timeLimitMs: number;
    noWaits: boolean;
    peopleOnly: boolean;
  }
  interface CreateTournamentResponse {
    tournament: Tournament;
  }
  interface CutCommitted {
    playerId: string;
    commitment: string;
  }
  interface CutOutcome {
    shares: Share[];
    missed: string[];
  }
  interface CutResponse {
    seq: number;
  }
  interface Cutter {
    playerId: string;
    commitment: string;
    waitMs: number;
    bot: boolean;
  }
  interface DealPracticeHandResponse {
    hand: PracticeHand;
  }
  interface DealResponse {
    seq: number;
    round: number;
  }
  interface DealerReset {
    cause: VoidCause;
    epoch: string;
    nextSeed: SeedCommitment;
  }
  interface DeleteAccountResponse {
  }
  interface DescribeLinkResponse {
    kind: LinkKind;
    name: string;
    signInName: string;
  }
  interface DescribeLobbyResponse {
    replicas: Replica[];
    progress: Progress;
  }
  interface DescribeSettlementResponse {
    replicas: Replica[];
    progress: Progress;
  }
  interface DescribeTablesResponse {
    replicas: Replica[];
    shards: number;
    shardsLeased: number;
    openTables: number;
    events: number;
    kafka: boolean;
    eventsToRelay: number;
    maintenance: boolean;
    drained: boolean;
    epoch: string;
    tablesStopped: number;
    tree: TreeStatus;
    chores: ChoreStatus[];
  }
  interface Duel {
    firstPlayerId: string;
    secondPlayerId: string;
    high: Outcome;
    low: Outcome;
    special: boolean;
    chips: number;
  }
  interface EndSessionResponse {
  }
  interface EnterTournamentResponse {
    tournament: Tournament;
  }
  interface Entrant {
    playerId: string;
    bot: boolean;
    place: number;
    rounds: number;
    ownHands: number;
    score: number;
    tableId: string;
    away: boolean;
    left: boolean;
    prize: number;
    draw: number;
  }
  interface EntrantJoined {
    playerId: string;
    bot: boolean;
    entropy: string;
  }
  interface EntrantLeft {
    playerId: string;
    cause: LeaveCause;
  }
  interface Entropy {
    playerId: string;
    value: string;
  }
  type EntryKind =
    | "ENTRY_KIND_UNSPECIFIED"
    | "ENTRY_KIND_STARTING_CHIPS"
    | "ENTRY_KIND_REFILL"
    | "ENTRY_KIND_BUY_IN"
    | "ENTRY_KIND_TO_STACK"
    | "ENTRY_KIND_REFUND"
    | "ENTRY_KIND_ROUND"
    | "ENTRY_KIND_CASH_OUT"
    | "ENTRY_KIND_GRANT"
    | "ENTRY_KIND_TAKE_BACK"
    | "ENTRY_KIND_PRIZES"
    | "ENTRY_KIND_FEES_RETURNED";
  interface ErasePlayerResponse {
  }
  interface Event {
    tableId: string;
    seq: number;
    previousHash: string;
    atMs: number;
    version: number;
    request: RequestStamp;
    tournamentId: string;
    tableOpened?: TableOpened;
    playerAdmitted?: PlayerAdmitted;
    buyInReserved?: BuyInReserved;
    buyInCompleted?: BuyInCompleted;
    buyInCancelled?: BuyInCancelled;
    seatsChanged?: SeatsChanged;
    sitOutChanged?: SitOutChanged;
    leaveRequested?: LeaveRequested;
    playerStood?: PlayerStood;
    waitingBegan?: WaitingBegan;
    seatOffered?: SeatOffered;
    waitingEnded?: WaitingEnded;
    betSet?: BetSet;
    playerReady?: PlayerReady;
    roundDealt?: RoundDealt;
    handSubmitted?: HandSubmitted;
    showdown?: Showdown;
    clocksRestarted?: ClocksRestarted;
    tableClosed?: TableClosed;
    roundVoided?: RoundVoided;
    dealerReset?: DealerReset;
    closingBegan?: ClosingBegan;
    cutCommitted?: CutCommitted;
    roundLocked?: RoundLocked;
    playersSeated?: PlayersSeated;
    tournamentOpened?: TournamentOpened;
    entrantJoined?: EntrantJoined;
    entrantLeft?: EntrantLeft;
    stageSeated?: StageSeated;
    stageScored?: StageScored;
    tournamentEnded?: TournamentEnded;
  }
  interface FindPlayersResponse {
    players: Player[];
    longerNames: string[];
  }
  interface Findings {
    suspects: Suspect[];
    roundsExamined: number;
    leftOut: number;
    publishedMs: number;
  }
  interface FinishSignOnResponse {
    session?: Session;
    newcomerTicket: string;
    suggestedName: string;
  }
  interface GetAccountResponse {
    account: Account;
  }
  interface GetBalanceResponse {
    balance: Balance;
  }
  interface GetBoardResponse {
    season: Season;
    lines: BoardLine[];
    nextPageToken: string;
    players: number;
    own?: BoardLine;
    minHands: number;
    handsLacking: number;
    catchingUp: boolean;
  }
  interface GetClubResponse {
    club: Club;
  }
  interface GetGameOptionsResponse {
    stakes: GetGameOptionsResponseStake[];
    payTables: PayTable[];
    defaultSeats: number;
    defaultTimeLimitMs: number;
  }
  interface GetGameOptionsResponseStake {
    name: string;
    minBet: number;
    maxBet: number;
  }
  interface GetHandOfTheDayResponse {
    hand: PracticeHand;
    day: string;
    nextAtMs: number;
  }
  interface GetLeaderboardResponse {
    leaders: GetLeaderboardResponseLeader[];
    nextPageToken: string;
    own?: GetLeaderboardResponseLeader;
  }
  interface GetLeaderboardResponseLeader {
    playerId: string;
    winnings: number;
    rounds: number;
    place: number;
  }
  interface GetListingResponse {
    table: Listing;
  }
  interface GetLogoResponse {
    image: string;
    contentType: string;
  }
  interface GetMaintenanceResponse {
    on: boolean;
  }
  interface GetMemberResponse {
    member: Account;
  }
  interface GetMyDataResponse {
    account: Account;
    sessions: SessionInfo[];
    identities: string[];
    blockedPlayerIds: string[];
    words: Said[];
    acts: Act[];
    tables: ListMyTablesResponse;
    balance: Balance;
    suspicions: string[];
    statement: StatementLine[];
    rounds: OwnRound[];
    nextPageToken: string;
    progress: PlayerProgress;
  }
  interface GetPlayersResponse {
    players: Player[];
  }
  interface GetProgressResponse {
    progress: PlayerProgress;
    clubMistakes: MistakeTotal[];
    timeZone: string;
    catchingUp: boolean;
  }
  interface GetRoundResponse {
    round: Round;
    review?: Review;
  }
  interface GetSettlementStatusResponse {
    eventsViaKafka: number;
    eventsViaLog: number;
    roundsSettled: number;
    ledgerTotal: number;
    holds: GetSettlementStatusResponseHold[];
  }
  interface GetSettlementStatusResponseHold {
    tableId: string;
    seq: number;
    cause: string;
  }
  interface GetStaffTokenResponse {
    token: string;
    role: Role;
    expiresInMs: number;
  }
  interface GetStatementResponse {
    lines: StatementLine[];
    nextPageToken: string;
  }
  interface GetTableResponse {
    view: TableView;
    hand: Hand;
    lock: Receipt;
  }
  interface GetTournamentResponse {
    tournament: Tournament;
    standings: Entrant[];
    nextPageToken: string;
    own?: Entrant;
    nowMs: number;
  }
  interface GetTreeFileResponse {
    content: string;
  }
  interface GrantChipsResponse {
    entryId: number;
    retried: boolean;
    balance: Balance;
  }
  interface Hand {
    round: number;
    cards: string[];
    houseWayLow: string[];
    submittedLow: string[];
    splits: Split[];
    entropyCommitment: string;
    hintLow: string[];
  }
  interface HandSubmitted {
    round: number;
    playerId: string;
    setBy: SetBy;
    lowPositions: number[];
    entropy: string;
    entropyCommitment: string;
  }
  interface HandValue {
    category: Category;
    ranks: number[];
    description: string;
  }
  interface ImportMembersResponse {
    outdated: boolean;
    seen: number;
    results: ImportResult[];
  }
  interface ImportRecord {
    number: number;
    playerId: string;
    runId: string;
    nameHash: string;
    plainNameHash: string;
    memberIdHash: string;
    emailHash: string;
    chips: number;
  }
  interface ImportResult {
    playerId: string;
    signInName: string;
    url: string;
    accountHasName: boolean;
    erased: boolean;
  }
  interface ImportWalletsResponse {
  }
  interface InspectRoundResponse {
    round: Round;
  }
  interface InspectTableResponse {
    view: TableView;
    closing: boolean;
    shard: number;
    replica: string;
  }
  interface IssueLinkResponse {
    code: string;
    url: string;
    kind: LinkKind;
    linkId: string;
    expiresMs: number;
  }
  interface IssueTokenResponse {
    token: string;
    tokenId: string;
    expiresMs: number;
  }
  interface JoinClubResponse {
    account: Account;
  }
  interface JoinWaitingListResponse {
    seq: number;
  }
  interface LeafProof {
    index: number;
    leaf: string;
    hashes: string[];
  }
  type LeaveCause =
    | "LEAVE_CAUSE_UNSPECIFIED"
    | "LEAVE_CAUSE_ASKED"
    | "LEAVE_CAUSE_ABSENT"
    | "LEAVE_CAUSE_TIMED_OUT"
    | "LEAVE_CAUSE_MADE_ROOM"
    | "LEAVE_CAUSE_REMOVED"
    | "LEAVE_CAUSE_TABLE_CLOSING";
  interface LeaveRequested {
    playerId: string;
    cause: LeaveCause;
  }
  interface LeaveTournamentResponse {
    tournament: Tournament;
  }
  interface LeaveWaitingListResponse {
    seq: number;
  }
  type LinkKind =
    | "LINK_KIND_UNSPECIFIED"
    | "LINK_KIND_CLAIM"
    | "LINK_KIND_PASSWORD"
    | "LINK_KIND_EMAIL"
    | "LINK_KIND_INVITATION";
  interface ListBlocksResponse {
    playerIds: string[];
  }
  interface ListImportsResponse {
    records: ImportRecord[];
    more: boolean;
  }
  interface ListLobbyActsResponse {
    page: ActPage;
  }
  interface ListMembersResponse {
    members: Account[];
    nextPageToken: string;
  }
  interface ListMyTablesResponse {
    seated: Listing[];
    waiting: Listing[];
    invited: Listing[];
    lost: LostPlace[];
    tournamentIds: string[];
  }
  interface ListReceiptKeysResponse {
    keys: ListReceiptKeysResponseKey[];
  }
  interface ListReceiptKeysResponseKey {
    keyId: string;
    publicKey: string;
    current: boolean;
  }
  interface ListReportsResponse {
    reports: Report[];
    nextPageToken: string;
  }
  interface ListRoundsResponse {
    rounds: Round[];
    nextPageToken: string;
  }
  interface ListSeriesResponse {
    series: Series[];
  }
  interface ListSessionsResponse {
    sessions: SessionInfo[];
  }
  interface ListSettlementActsResponse {
    page: ActPage;
  }
  interface ListStaffTokensResponse {
    tokens: StaffTokenInfo[];
  }
  interface ListSuspectsResponse {
    findings: Findings;
  }
  interface ListTableActsResponse {
    page: ActPage;
  }
  interface ListTablesResponse {
    tables: Listing[];
    nextPageToken: string;
  }
  interface ListTournamentsResponse {
    tournaments: Tournament[];
    nextPageToken: string;
  }
  interface ListWinnersResponse {
    podiums: ListWinnersResponsePodium[];
    nextPageToken: string;
  }
  interface ListWinnersResponsePodium {
    season: Season;
    lines: BoardLine[];
  }
  interface Listing {
    tableId: string;
    title: string;
    rules: TableRules;
    private: boolean;
    bet: number;
    seated: number;
    waiting: number;
    closed: boolean;
    invitation: string;
  }
  interface LostPlace {
    table: Listing;
    event: Event;
  }
  interface MistakeTotal {
    kind: string;
    count: number;
    gaveUp: number;
    hands: MistakenHand[];
  }
  interface MistakenHand {
    roundReference: string;
    atMs: number;
    cards: string[];
    low: string[];
    payTable: PayTable;
    gaveUp: number;
  }
  interface MutePlayerResponse {
    member: Account;
  }
  interface NameNewcomerResponse {
    session: Session;
  }
  type Outcome =
    | "OUTCOME_UNSPECIFIED"
    | "OUTCOME_WIN"
    | "OUTCOME_TIE"
    | "OUTCOME_LOSE";
  interface OwnRound {
    roundReference: string;
    showdown: Showdown;
  }
  interface PayTable {
    name: string;
    rows: PayTableRow[];
  }
  interface PayTableRow {
    category: Category;
    win: number;
    tie: number;
    lose: number;
  }
  interface Payment {
    playerId: string;
    place: number;
    chips: number;
  }
  type Period =
    | "PERIOD_UNSPECIFIED"
    | "PERIOD_WEEK"
    | "PERIOD_MONTH"
    | "PERIOD_ALL_TIME";
  type Phase =
    | "PHASE_UNSPECIFIED"
    | "PHASE_BETWEEN_ROUNDS"
    | "PHASE_SETTING"
    | "PHASE_CLOSED";
  interface Place {
    playerId: string;
    seat: number;
  }
  interface PlayedHand {
    playerId: string;
    seat: number;
    high: string[];
    low: string[];
    highValue: HandValue;
    lowValue: HandValue;
    setBy: SetBy;
    chips: number;
  }
  interface Player {
    playerId: string;
    name: string;
    guest: boolean;
    bot: boolean;
    look: string;
  }
  interface PlayerAdmitted {
    playerId: string;
  }
  interface PlayerProgress {
    points: ProgressPoint[];
    total: ProgressPoint;
    mistakes: MistakeTotal[];
  }
  interface PlayerReady {
    playerId: string;
  }
  interface PlayerStood {
    playerId: string;
    stack: number;
    cause: LeaveCause;
    idle: boolean;
  }
  interface PlayersSeated {
    players: Seated[];
  }
  interface PracticeHand {
    cards: string[];
    payTable: PayTable;
  }
  interface Progress {
    events: number;
    tablesHeld: number;
  }
  interface ProgressPoint {
    day: string;
    days: number;
    hands: number;
    winnings: number;
    luck: number;
    gaveUpChips: number;
    ratedHands: number;
    gaveUp: number;
    mistakes: number;
  }
  interface ProveEventsResponse {
    checkpoint: string;
    proofs: LeafProof[];
    consistency: string[];
  }
  interface PublishSuspectsResponse {
  }
  interface QuickSeatResponse {
    table: Listing;
    seat: number;
    stack: number;
    alreadySeated: boolean;
  }
  interface ReadyResponse {
    seq: number;
  }
  interface RebuildBalancesResponse {
    step: RebuildStep;
  }
  interface RebuildDirectoryResponse {
    step: RebuildStep;
  }
  interface RebuildSeasonsResponse {
    step: RebuildStep;
  }
  interface RebuildSnapshotsResponse {
    step: RebuildStep;
  }
  interface RebuildStep {
    rebuilt: number;
    created: number;
    differences: RebuildStepDifference[];
  }
  interface RebuildStepDifference {
    subject: string;
    was: string;
    now: string;
  }
  interface Receipt {
    event: string;
    epoch: string;
    keyId: string;
    signature: string;
  }
  interface RecordKeyUseResponse {
  }
  interface Recurrence {
    weekdays: number[];
    hour: number;
    minute: number;
    timeZone: string;
  }
  interface RefreshTokenResponse {
    session: Session;
  }
  interface ReleaseTableResponse {
  }
  interface RemovePlayerResponse {
    gone: boolean;
  }
  interface RenamePlayerResponse {
    member: Account;
  }
  interface Replica {
    service: string;
    name: string;
    version: string;
    startedMs: number;
    rings: Record<string, ReplicaRing>;
    knowsCut: boolean;
    knowsTournaments: boolean;
    archiveUrl: string;
    shards: number;
    tables: number;
    roundsRunning: number;
    loading: boolean;
    maintenance: boolean;
    cutHeldOff: string;
    relays: boolean;
    keepsOldReaders: boolean;
  }
  interface ReplicaRing {
    current: string;
    keyIds: string[];
  }
  interface Report {
    reportId: number;
    atMs: number;
    reporterId: string;
    playerId: string;
    tableId: string;
    lineAtMs: number;
    note: string;
    chat: ChatLine[];
    closedBy: string;
    outcome: string;
    keptUntilMs: number;
  }
  interface ReportPlayerResponse {
    keptUntilMs: number;
  }
  interface RequestPasswordLinkResponse {
  }
  interface RequestStamp {
    playerId: string;
    idHash: string;
    fingerprint: string;
  }
  interface ResetPasswordResponse {
  }
  interface RetitleTournamentResponse {
  }
  interface Review {
    bestHigh: string[];
    bestLow: string[];
    bestHighValue: HandValue;
    bestLowValue: HandValue;
    bestExpected: number;
    gaveUp: number;
  }
  interface ReviewSettingResponse {
    review: Review;
    mistake: string;
    highValue: HandValue;
    lowValue: HandValue;
    houseWayGaveUp: number;
  }
  interface RevokeStaffTokenResponse {
    issuedTokenIds: string[];
  }
  type Role =
    | "ROLE_UNSPECIFIED"
    | "ROLE_ANYONE"
    | "ROLE_PLAYER"
    | "ROLE_OPERATOR"
    | "ROLE_AUDITOR"
    | "ROLE_SERVICE"
    | "ROLE_MODERATOR"
    | "ROLE_VISITOR";
  interface Round {
    reference: string;
    tableId: string;
    number: number;
    atMs: number;
    hands: PlayedHand[];
    duels: Duel[];
    showdown: Showdown;
    receipt: Receipt;
  }
  interface RoundDealt {
    round: number;
    playerId: string;
    terms: Terms;
    players: Place[];
    leftOut: ShortStack[];
    deadlineMs: number;
    nextSeed: SeedCommitment;
    cut?: CutOutcome;
  }
  interface RoundLocked {
    round: number;
    playerId: string;
    terms: Terms;
    players: Place[];
    leftOut: ShortStack[];
    seedHash: string;
    entropy: Entropy[];
    cutters: Cutter[];
  }
  interface RoundVoided {
    round: number;
    cause: VoidCause;
  }
  interface Said {
    kind: string;
    text: string;
    atMs: number;
    tableId: string;
  }
  interface SayResponse {
  }
  interface Score {
    playerId: string;
    rounds: number;
    ownHands: number;
    points: number;
    away: boolean;
  }
  type Scoring =
    | "SCORING_UNSPECIFIED"
    | "SCORING_BETS"
    | "SCORING_ACCURACY";
  interface SearchTablesResponse {
    tables: Listing[];
    nextPageToken: string;
  }
  interface Season {
    period: Period;
    name: string;
    startMs: number;
    endMs: number;
    timeZone: string;
    previous: string;
    next: string;
  }
  interface SeatChanges {
    number: number;
    playerId?: string;
    bot?: boolean;
    stack?: number;
    arriving?: boolean;
    sittingOut?: boolean;
    leaving?: boolean;
    inRound?: boolean;
    submitted?: boolean;
    ready?: boolean;
    stackNeeded?: number;
    cutCommitment?: string;
    idleUntilMs?: number;
  }
  interface SeatOffered {
    playerId: string;
    seat: number;
    untilMs: number;
  }
  interface SeatView {
    number: number;
    playerId: string;
    bot: boolean;
    stack: number;
    arriving: boolean;
    sittingOut: boolean;
    leaving: boolean;
    inRound: boolean;
    submitted: boolean;
    ready: boolean;
    stackNeeded: number;
    cutCommitment: string;
    idleUntilMs: number;
  }
  interface Seated {
    playerId: string;
    bot: boolean;
    away: boolean;
  }
  interface Seating {
    tableId: string;
    players: Seated[];
  }
  interface SeatsChanged {
    places: Place[];
  }
  interface SeedCommitment {
    round: number;
    nonce: string;
    keyId: string;
    hash: string;
  }
  interface Series {
    seriesId: string;
    tournament: CreateTournamentRequest;
    recurrence: Recurrence;
    nextTournamentId: string;
    nextAtMs: number;
  }
  interface Session {
    player: Player;
    accessToken: string;
    expiresInMs: number;
    refreshToken: string;
    standing: Standing;
  }
  interface SessionInfo {
    sessionId: string;
    client: string;
    beganMs: number;
    usedMs: number;
    current: boolean;
  }
  interface SetBanResponse {
    player: Player;
  }
  interface SetBetResponse {
    seq: number;
  }
  interface SetBlockResponse {
    playerIds: string[];
  }
  type SetBy =
    | "SET_BY_UNSPECIFIED"
    | "SET_BY_PLAYER"
    | "SET_BY_TIME_LIMIT"
    | "SET_BY_LEAVING"
    | "SET_BY_AWAY";
  interface SetEmailResponse {
  }
  interface SetMaintenanceResponse {
  }
  interface SetMembershipResponse {
    member: Account;
  }
  interface SetRankedResponse {
    member: Account;
  }
  interface SetStaffRoleResponse {
    member: Account;
  }
  interface Share {
    playerId: string;
    value: string;
    nextCommitment: string;
  }
  interface ShortStack {
    playerId: string;
    needed: number;
  }
  interface Showdown {
    round: number;
    terms: Terms;
    seed: string;
    entropy: Entropy[];
    hands: ShownHand[];
  }
  interface ShownHand {
    playerId: string;
    seat: number;
    cards: string[];
    lowPositions: number[];
    setBy: SetBy;
    chips: number;
    stack: number;
  }
  interface SignInAsGuestResponse {
    session: Session;
  }
  interface SignInResponse {
    session: Session;
  }
  interface SignOutResponse {
  }
  interface SignUpResponse {
    session: Session;
  }
  interface SitOutChanged {
    playerId: string;
    sittingOut: boolean;
  }
  interface SitOutResponse {
    seq: number;
  }
  interface SitResponse {
    seq: number;
    seat: number;
    stack: number;
  }
  interface Split {
    low: string[];
    legal: boolean;
    highValue: HandValue;
    lowValue: HandValue;
  }
  interface StaffTokenInfo {
    tokenId: string;
    described: string;
    issuedBy: string;
    issuedByTokenId: string;
    issuedMs: number;
    expiresMs: number;
    ended: boolean;
  }
  interface StageScored {
    stage: number;
    scores: Score[];
  }
  interface StageSeated {
    stage: number;
    tables: Seating[];
    seed: string;
  }
  interface StandResponse {
    seq: number;
  }
  type Standing =
    | "STANDING_UNSPECIFIED"
    | "STANDING_ADMITTED"
    | "STANDING_NEEDS_ACCOUNT"
    | "STANDING_NEEDS_MEMBERSHIP"
    | "STANDING_APPLIED";
  interface StatementLine {
    entryId: number;
    kind: EntryKind;
    atMs: number;
    tableId: string;
    roundReference: string;
    walletChange: number;
    escrowChange: number;
    stackChange: number;
    grantedBy: string;
    reason: string;
  }
  interface StopSeriesResponse {
    series: Series;
  }
  interface SubmitResponse {
    seq: number;
    receipt: Receipt;
  }
  interface Suspect {
    playerId: string;
    pattern: string;
    evidence: string;
    rounds: string[];
    chips: number;
    log10Odds: number;
    partnerIds: string[];
  }
  interface TableClosed {
  }
  interface TableOpened {
    rules: TableRules;
    private: boolean;
    nextSeed: SeedCommitment;
  }
  interface TableRules {
    stake: string;
    minBet: number;
    maxBet: number;
    seats: number;
    payTable: PayTable;
    timeLimitMs: number;
    showdownWaitMs: number;
    raiseWaitMs: number;
    offerHoldMs: number;
    absenceMs: number;
    emptyMs: number;
    hints: boolean;
    cutWaitMs: number;
    idleSeatMs: number;
    tournament?: TournamentStage;
  }
  interface TableView {
    tableId: string;
    seq: number;
    rules: TableRules;
    private: boolean;
    phase: Phase;
    bet: number;
    seats: SeatView[];
    waiting: WaiterView[];
    round: number;
    deadlineMs: number;
    dealAfterMs: number;
    enoughPlayers: boolean;
    seedHash: string;
    nextSeedHash: string;
    defaultBuyIn: number;
    takesCuts: boolean;
    lockedRound: number;
  }
  interface TakeBackChipsResponse {
    entryId: number;
    retried: boolean;
    balance: Balance;
    taken: number;
  }
  interface Terms {
    bet: number;
    payTable: PayTable;
    rulesVersion: number;
    shuffleVersion: number;
  }
  interface TopUpResponse {
    seq: number;
    stack: number;
  }
  interface Tournament {
    tournamentId: string;
    title: string;
    hostId: string;
    rules: TournamentRules;
    phase: TournamentPhase;
    entrants: number;
    pool: number;
    prizes: number[];
    stage: number;
    stages: number;
    openedAtMs: number;
    startedAtMs: number;
    endedAtMs: number;
    cancelled: Cancellation;
    seedHash: string;
    seed: string;
    invitation: string;
    seriesId: string;
  }
  interface TournamentEnded {
    cancelled: Cancellation;
    fee: number;
    payments: Payment[];
  }
  interface TournamentOpened {
    rules: TournamentRules;
    seedHash: string;
  }
  type TournamentPhase =
    | "TOURNAMENT_PHASE_UNSPECIFIED"
    | "TOURNAMENT_PHASE_OPEN"
    | "TOURNAMENT_PHASE_RUNNING"
    | "TOURNAMENT_PHASE_FINISHED"
    | "TOURNAMENT_PHASE_CANCELLED";
  interface TournamentRules {
    tables: TableRules;
    rounds: number;
    roundsPerStage: number;
    scoring: Scoring;
    minEntrants: number;
    maxEntrants: number;
    fee: number;
    prizePercents: number[];
    startsAtMs: number;
    private: boolean;
    peopleOnly: boolean;
  }
  interface TournamentStage {
    tournamentId: string;
    stage: number;
    rounds: number;
    roundsBefore: number;
    roundsInAll: number;
    scoring: Scoring;
    arrivalWaitMs: number;
  }
  interface TreeStatus {
    origin: string;
    size: number;
    behindMs: number;
    filling: boolean;
    stopped: string;
    witnesses: TreeStatusWitness[];
  }
  interface TreeStatusWitness {
    name: string;
    size: number;
    cosignedMs: number;
    problem: string;
  }
  interface UnlinkSignOnResponse {
  }
  interface UpdateClubResponse {
    club: Club;
  }
  interface UpgradeGuestResponse {
    player: Player;
  }
  interface UseLinkResponse {
    session?: Session;
  }
  interface ViewChanges {
    phase?: Phase;
    bet?: number;
    seats: SeatChanges[];
    waiting?: ViewChangesWaiting;
    round?: number;
    deadlineMs?: number;
    dealAfterMs?: number;
    enoughPlayers?: boolean;
    seedHash?: string;
    nextSeedHash?: string;
    takesCuts?: boolean;
    lockedRound?: number;
  }
  interface ViewChangesWaiting {
    waiters: WaiterView[];
  }
  type VoidCause =
    | "VOID_CAUSE_UNSPECIFIED"
    | "VOID_CAUSE_RESTORE"
    | "VOID_CAUSE_LOST_KEY";
  interface WaiterView {
    playerId: string;
    offeredSeat: number;
    offerUntilMs: number;
  }
  interface WaitingBegan {
    playerId: string;
    bot: boolean;
  }
  interface WaitingEnded {
    playerId: string;
    lapsed: boolean;
  }
  interface WatchTableResponse {
    seq: number;
    nowMs: number;
    snapshot: boolean;
    events: Event[];
    view?: TableView;
    hand?: Hand;
    rounds: Round[];
    chat: ChatLine[];
    lock?: Receipt;
    epoch: string;
    viewChanges?: ViewChanges;
    review?: Review;
  }
  interface WatchTablesResponse {
    tables: Listing[];
    nextPageToken: string;
    heartbeat: boolean;
  }
  interface WatchTournamentResponse {
    tournament?: Tournament;
    standings: Entrant[];
    own?: Entrant;
    nowMs: number;
  }
}

/** What each call answers, or for a watch, what each update is. */
interface Answers {
  "LobbyService/SignInAsGuest": pb.SignInAsGuestResponse;
  "LobbyService/SignUp": pb.SignUpResponse;
  "LobbyService/UpgradeGuest": pb.UpgradeGuestResponse;
  "LobbyService/SignIn": pb.SignInResponse;
  "LobbyService/CheckName": pb.CheckNameResponse;
  "LobbyService/RefreshToken": pb.RefreshTokenResponse;
  "LobbyService/SignOut": pb.SignOutResponse;
  "LobbyService/ChangePassword": pb.ChangePasswordResponse;
  "LobbyService/GetPlayers": pb.GetPlayersResponse;
  "LobbyService/GetGameOptions": pb.GetGameOptionsResponse;
  "LobbyService/CreateTable": pb.CreateTableResponse;
  "LobbyService/ListTables": pb.ListTablesResponse;
  "LobbyService/WatchTables": pb.WatchTablesResponse;
  "LobbyService/GetListing": pb.GetListingResponse;
  "LobbyService/ListMyTables": pb.ListMyTablesResponse;
  "LobbyService/QuickSeat": pb.QuickSeatResponse;
  "LobbyService/AcceptInvitation": pb.AcceptInvitationResponse;
  "SettlementService/GetBalance": pb.GetBalanceResponse;
  "SettlementService/GetStatement": pb.GetStatementResponse;
  "SettlementService/GetLeaderboard": pb.GetLeaderboardResponse;
  "SettlementService/ClaimRefill": pb.ClaimRefillResponse;
  "TableService/GetTable": pb.GetTableResponse;
  "TableService/WatchTable": pb.WatchTableResponse;
  "TableService/Sit": pb.SitResponse;
  "TableService/Stand": pb.StandResponse;
  "TableService/SitOut": pb.SitOutResponse;
  "TableService/TopUp": pb.TopUpResponse;
  "TableService/JoinWaitingList": pb.JoinWaitingListResponse;
  "TableService/LeaveWaitingList": pb.LeaveWaitingListResponse;
  "TableService/SetBet": pb.SetBetResponse;
  "TableService/Ready": pb.ReadyResponse;
  "TableService/Deal": pb.DealResponse;
  "TableService/Cut": pb.CutResponse;
  "TableService/Submit": pb.SubmitResponse;
  "TableService/Say": pb.SayResponse;
  "TableService/ListRounds": pb.ListRoundsResponse;
  "TableService/GetRound": pb.GetRoundResponse;
  "TableService/GetMaintenance": pb.GetMaintenanceResponse;
  "TableService/ListReceiptKeys": pb.ListReceiptKeysResponse;
  "TreeService/GetTreeFile": pb.GetTreeFileResponse;
  "TreeService/ProveEvents": pb.ProveEventsResponse;
  "SeasonService/GetBoard": pb.GetBoardResponse;
  "SeasonService/ListWinners": pb.ListWinnersResponse;
  "SeasonService/GetProgress": pb.GetProgressResponse;
  "AccountService/GetAccount": pb.GetAccountResponse;
  "AccountService/JoinClub": pb.JoinClubResponse;
  "AccountService/DescribeLink": pb.DescribeLinkResponse;
  "AccountService/UseLink": pb.UseLinkResponse;
  "AccountService/RequestPasswordLink": pb.RequestPasswordLinkResponse;
  "AccountService/SetEmail": pb.SetEmailResponse;
  "AccountService/ListSessions": pb.ListSessionsResponse;
  "AccountService/EndSession": pb.EndSessionResponse;
  "AccountService/GetMyData": pb.GetMyDataResponse;
  "AccountService/DeleteAccount": pb.DeleteAccountResponse;
  "AccountService/GetStaffToken": pb.GetStaffTokenResponse;
  "SignOnService/BeginSignOn": pb.BeginSignOnResponse;
  "SignOnService/BeginLinking": pb.BeginLinkingResponse;
  "SignOnService/FinishSignOn": pb.FinishSignOnResponse;
  "SignOnService/NameNewcomer": pb.NameNewcomerResponse;
  "SignOnService/UnlinkSignOn": pb.UnlinkSignOnResponse;
  "ClubService/GetClub": pb.GetClubResponse;
  "ClubService/GetLogo": pb.GetLogoResponse;
  "ConductService/ReportPlayer": pb.ReportPlayerResponse;
  "ConductService/SetBlock": pb.SetBlockResponse;
  "ConductService/ListBlocks": pb.ListBlocksResponse;
  "PracticeService/DealPracticeHand": pb.DealPracticeHandResponse;
  "PracticeService/GetHandOfTheDay": pb.GetHandOfTheDayResponse;
  "PracticeService/ReviewSetting": pb.ReviewSettingResponse;
  "TournamentService/CreateTournament": pb.CreateTournamentResponse;
  "TournamentService/ListTournaments": pb.ListTournamentsResponse;
  "TournamentService/GetTournament": pb.GetTournamentResponse;
  "TournamentService/WatchTournament": pb.WatchTournamentResponse;
  "TournamentService/EnterTournament": pb.EnterTournamentResponse;
  "TournamentService/LeaveTournament": pb.LeaveTournamentResponse;
  "TournamentService/CancelTournament": pb.CancelTournamentResponse;
}

/** The same for the console. */
interface StaffAnswers extends Answers {
  "LobbyService/SetBan": pb.SetBanResponse;
  "LobbyService/GetPlayers": pb.GetPlayersResponse;
  "LobbyService/ListTables": pb.ListTablesResponse;
  "LobbyService/WatchTables": pb.WatchTablesResponse;
  "LobbyService/GetListing": pb.GetListingResponse;
  "SettlementService/GetBalance": pb.GetBalanceResponse;
  "SettlementService/GetStatement": pb.GetStatementResponse;
  "SettlementService/GetLeaderboard": pb.GetLeaderboardResponse;
  "SettlementService/GetSettlementStatus": pb.GetSettlementStatusResponse;
  "SettlementService/ReleaseTable": pb.ReleaseTableResponse;
  "TableService/GetTable": pb.GetTableResponse;
  "TableService/WatchTable": pb.WatchTableResponse;
  "TableService/ListRounds": pb.ListRoundsResponse;
  "TableService/GetRound": pb.GetRoundResponse;
  "LobbyAdminService/DescribeLobby": pb.DescribeLobbyResponse;
  "LobbyAdminService/SearchTables": pb.SearchTablesResponse;
  "LobbyAdminService/ErasePlayer": pb.ErasePlayerResponse;
  "LobbyAdminService/ResetPassword": pb.ResetPasswordResponse;
  "LobbyAdminService/IssueToken": pb.IssueTokenResponse;
  "LobbyAdminService/RecordKeyUse": pb.RecordKeyUseResponse;
  "LobbyAdminService/ListLobbyActs": pb.ListLobbyActsResponse;
  "TableAdminService/DescribeTables": pb.DescribeTablesResponse;
  "TableAdminService/InspectTable": pb.InspectTableResponse;
  "TableAdminService/InspectRound": pb.InspectRoundResponse;
  "TableAdminService/CloseTable": pb.CloseTableResponse;
  "TableAdminService/RemovePlayer": pb.RemovePlayerResponse;
  "TableAdminService/SetMaintenance": pb.SetMaintenanceResponse;
  "TableAdminService/ListTableActs": pb.ListTableActsResponse;
  "SettlementAdminService/DescribeSettlement": pb.DescribeSettlementResponse;
  "SettlementAdminService/GrantChips": pb.GrantChipsResponse;
  "SettlementAdminService/TakeBackChips": pb.TakeBackChipsResponse;
  "SettlementAdminService/ImportWallets": pb.ImportWalletsResponse;
  "SettlementAdminService/ListSettlementActs": pb.ListSettlementActsResponse;
  "SeasonService/GetBoard": pb.GetBoardResponse;
  "SeasonService/ListWinners": pb.ListWinnersResponse;
  "SeasonService/GetProgress": pb.GetProgressResponse;
  "TableAuditService/RebuildSnapshots": pb.RebuildSnapshotsResponse;
  "SettlementAuditService/RebuildBalances": pb.RebuildBalancesResponse;
  "SettlementAuditService/RebuildSeasons": pb.RebuildSeasonsResponse;
  "LobbyAuditService/FindPlayers": pb.FindPlayersResponse;
  "LobbyAuditService/RebuildDirectory": pb.RebuildDirectoryResponse;
  "ClubService/UpdateClub": pb.UpdateClubResponse;
  "ClubService/Announce": pb.AnnounceResponse;
  "ModerationService/MutePlayer": pb.MutePlayerResponse;
  "ModerationService/RenamePlayer": pb.RenamePlayerResponse;
  "ModerationService/SetRanked": pb.SetRankedResponse;
  "ModerationService/ListReports": pb.ListReportsResponse;
  "ModerationService/CloseReport": pb.CloseReportResponse;
  "ModerationService/PublishSuspects": pb.PublishSuspectsResponse;
  "ModerationService/ListSuspects": pb.ListSuspectsResponse;
  "MemberService/ListMembers": pb.ListMembersResponse;
  "MemberService/GetMember": pb.GetMemberResponse;
  "MemberService/ListImports": pb.ListImportsResponse;
  "MemberService/ImportMembers": pb.ImportMembersResponse;
  "MemberService/SetMembership": pb.SetMembershipResponse;
  "MemberService/IssueLink": pb.IssueLinkResponse;
  "MemberService/CancelLink": pb.CancelLinkResponse;
  "MemberService/SetStaffRole": pb.SetStaffRoleResponse;
  "MemberService/ListStaffTokens": pb.ListStaffTokensResponse;
  "MemberService/RevokeStaffToken": pb.RevokeStaffTokenResponse;
  "TournamentService/CreateTournament": pb.CreateTournamentResponse;
  "TournamentService/ListTournaments": pb.ListTournamentsResponse;
  "TournamentService/GetTournament": pb.GetTournamentResponse;
  "TournamentService/WatchTournament": pb.WatchTournamentResponse;
  "TournamentService/CancelTournament": pb.CancelTournamentResponse;
  "TournamentService/RetitleTournament": pb.RetitleTournamentResponse;
  "TournamentService/CreateSeries": pb.CreateSeriesResponse;
  "TournamentService/ListSeries": pb.ListSeriesResponse;
  "TournamentService/StopSeries": pb.StopSeriesResponse;
}
