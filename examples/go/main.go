// A Pai Gow bot. It sits down, plays some rounds by the house way, and stands up.
package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"

	"google.golang.org/grpc/status"

	pb "example/bot/gen/paigow/v1"
)

type bot struct {
	session  *session
	tables   pb.TableServiceClient
	tableID  string
	playerID string
	cutter   *cutter
	// Where rounds are not cut, each Submit reveals this value and commits to another.
	entropy []byte
	// The last round that a hand was submitted for.
	submitted uint64
}

func main() {
	address := flag.String("address", "127.0.0.1:8701", "the gateway")
	tableID := flag.String("table", "", "a table's id; by default, any table with room")
	rounds := flag.Int("rounds", 3, "how many rounds to play")
	flag.Parse()
	log.SetFlags(0)
	if err := run(context.Background(), *address, *tableID, *rounds); err != nil {
		log.Fatalf("%s: %s", reason(err), status.Convert(err).Message())
	}
}

func run(ctx context.Context, address, tableID string, rounds int) error {
	s, err := signIn(ctx, address, "Go")
	if err != nil {
		return err
	}
	defer s.Close()
	b := bot{
		session:  s,
		tables:   pb.NewTableServiceClient(s),
		tableID:  tableID,
		playerID: s.current.Load().Player.PlayerId,
	}
	b.cutter = newCutter(b.tables, b.playerID)
	if err := b.sit(ctx, pb.NewLobbyServiceClient(s)); err != nil {
		return err
	}
	if err := b.play(ctx, rounds); err != nil {
		return err
	}
	_, err = b.tables.Stand(ctx, &pb.StandRequest{TableId: b.tableID})
	return err
}

func (b *bot) sit(ctx context.Context, lobby pb.LobbyServiceClient) error {
	cut, entropy := b.cutter.commit(), b.commitToEntropy()
	if b.tableID != "" {
		_, err := b.tables.Sit(ctx, &pb.SitRequest{TableId: b.tableID, CutCommitment: cut, EntropyCommitment: entropy})
		return err
	}
	seat, err := lobby.QuickSeat(ctx, &pb.QuickSeatRequest{CutCommitment: cut, EntropyCommitment: entropy})
	b.tableID = seat.GetTable().GetTableId()
	return err
}

func (b *bot) play(ctx context.Context, rounds int) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	nextUpdate := b.session.watch(ctx, b.tableID)
	var view *pb.TableView
	for {
		update, err := nextUpdate()
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		if update.View != nil {
			view = update.View
		}
		for _, round := range update.Rounds {
			for _, hand := range round.Hands {
				if hand.PlayerId == b.playerID {
					fmt.Println(round.Reference, hand.High, hand.Low, hand.Chips)
					b.cutter.checkShowdown(round)
					rounds--
				}
			}
		}
		seat := b.seatIn(view)
		if rounds <= 0 || seat.GetStackNeeded() > 0 {
			return nil
		}
		if seat == nil {
			return fmt.Errorf("no longer seated at %s", b.tableID)
		}
		if cut := b.cutter.due(ctx, view, seat, update.Lock); cut != nil {
			if _, err := b.tables.Cut(ctx, cut); !isHarmless(err) {
				return err
			}
		}
		switch {
		case view.LockedRound != 0:
			// The others are cutting.
		case update.Hand.GetRound() > b.submitted:
			err = b.submit(ctx, view, update.Hand)
		case !seat.Ready:
			_, err = b.tables.Ready(ctx, &pb.ReadyRequest{TableId: b.tableID, Round: view.Round})
		case view.EnoughPlayers && view.DealAfterMs <= update.NowMs:
			// Deal is answered only after the cut, so the watch must be read meanwhile.
			go b.deal(ctx, view.Round+1, fail)
		}
		if !isHarmless(err) {
			return err
		}
	}
}

func (b *bot) deal(ctx context.Context, round uint64, fail context.CancelCauseFunc) {
	_, err := b.tables.Deal(ctx, &pb.DealRequest{TableId: b.tableID, Round: round})
	if !isHarmless(err) {
		fail(err)
	}
}

func (b *bot) submit(ctx context.Context, view *pb.TableView, hand *pb.Hand) error {
	b.submitted = hand.Round
	request := &pb.SubmitRequest{TableId: b.tableID, Round: hand.Round, Low: hand.HouseWayLow}
	if hash := sha256.Sum256(b.entropy); bytes.Equal(hash[:], hand.EntropyCommitment) {
		request.Entropy = b.entropy
	}
	if !view.TakesCuts {
		request.EntropyCommitment = b.commitToEntropy()
	}
	_, err := b.tables.Submit(ctx, request)
	return err
}

func (b *bot) commitToEntropy() []byte {
	b.entropy = make([]byte, 32)
	rand.Read(b.entropy)
	hash := sha256.Sum256(b.entropy)
	return hash[:]
}

func (b *bot) seatIn(view *pb.TableView) *pb.SeatView {
	for _, seat := range view.Seats {
		if seat.PlayerId == b.playerID {
			return seat
		}
	}
	return nil
}

func isHarmless(err error) bool {
	switch reason(err) {
	case "OK":
		return true
	case "ROUND_IN_PROGRESS", "STALE_ROUND", "TOO_SOON", "TOO_FEW_PLAYERS", "NOT_FOR_BOTS", "MAINTENANCE":
		// The table moved on, or it is not ours to deal now. A later update says what to do.
		return true
	}
	return false
}
