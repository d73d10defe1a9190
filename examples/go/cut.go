package main

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"log"
	"slices"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "example/bot/gen/paigow/v1"
)

// A cutter adds this bot's share to each shuffle, and reveals it only once the round is locked.
type cutter struct {
	tables   pb.TableServiceClient
	playerID string
	keys     map[string]ed25519.PublicKey
	// The shares that are not revealed yet, by their commitments.
	shares map[string][]byte
	// The last round for which a commitment was sent by itself.
	committedFor uint64
	// The last lock, and the Cut that answered it, if any.
	receipt  *pb.Receipt
	lock     *pb.RoundLocked
	answered *pb.CutRequest
}

func newCutter(tables pb.TableServiceClient, playerID string) *cutter {
	return &cutter{tables: tables, playerID: playerID, keys: map[string]ed25519.PublicKey{}, shares: map[string][]byte{}}
}

// key asks for the operator's keys at the first lock, and again once they are rotated.
func (c *cutter) key(ctx context.Context, id string) ed25519.PublicKey {
	if c.keys[id] == nil {
		listed, _ := c.tables.ListReceiptKeys(ctx, &pb.ListReceiptKeysRequest{})
		for _, key := range listed.GetKeys() {
			c.keys[key.KeyId] = key.PublicKey
		}
	}
	return c.keys[id]
}

func (c *cutter) commit() []byte {
	share := make([]byte, 32)
	rand.Read(share)
	commitment := sha256.Sum256(slices.Concat([]byte("paigow cut v1\x00"), share))
	c.shares[string(commitment[:])] = share
	return commitment[:]
}

// due is the Cut that an update calls for, if any.
func (c *cutter) due(ctx context.Context, view *pb.TableView, seat *pb.SeatView, lock *pb.Receipt) *pb.CutRequest {
	if lock != nil {
		return c.answer(ctx, view, lock)
	}
	// A cut that was missed leaves no commitment for the next.
	if view.TakesCuts && view.LockedRound == 0 && len(seat.CutCommitment) == 0 && c.committedFor <= view.Round {
		c.committedFor = view.Round + 1
		return &pb.CutRequest{TableId: view.TableId, NextCommitment: c.commit()}
	}
	return nil
}

func (c *cutter) answer(ctx context.Context, view *pb.TableView, receipt *pb.Receipt) *pb.CutRequest {
	var event pb.Event
	signed := slices.Concat([]byte("paigow receipt v1\x00"+receipt.Epoch+"\x00"), receipt.Event)
	key := c.key(ctx, receipt.KeyId)
	if len(key) != ed25519.PublicKeySize || !ed25519.Verify(key, signed, receipt.Signature) ||
		proto.Unmarshal(receipt.Event, &event) != nil {
		report("a lock is not signed", receipt)
		return nil
	}
	lock := event.GetRoundLocked()
	if event.TableId != view.TableId || lock.GetRound() != view.Round+1 || view.Phase != pb.Phase_PHASE_BETWEEN_ROUNDS {
		report("a lock is not for the next round", receipt)
		return nil
	}
	// A resumed watch repeats a lock that is still open. It gets the same answer.
	if bytes.Equal(receipt.Event, c.receipt.GetEvent()) {
		return c.answered
	}
	if lock.Round <= c.lock.GetRound() {
		report("a round was locked twice", c.receipt, receipt)
		return nil
	}
	if !listsOnlyItsPlayers(lock) {
		report("a lock has cutters who are not its players", receipt)
		return nil
	}
	c.receipt, c.lock, c.answered = receipt, lock, nil
	for _, each := range lock.Cutters {
		if share := c.shares[string(each.Commitment)]; share != nil && each.PlayerId == c.playerID {
			delete(c.shares, string(each.Commitment))
			c.answered = &pb.CutRequest{TableId: view.TableId, Round: lock.Round, Share: share, NextCommitment: c.commit()}
		}
	}
	return c.answered
}

// Any further cutter would be one more share for the server to take or leave.
func listsOnlyItsPlayers(lock *pb.RoundLocked) bool {
	left := lock.Cutters
	for _, place := range lock.Players {
		if len(left) > 0 && left[0].PlayerId == place.PlayerId {
			left = left[1:]
		}
	}
	return len(left) == 0
}

func (c *cutter) checkShowdown(round *pb.Round) {
	seedHash := sha256.Sum256(round.Showdown.GetSeed())
	isOurs := func(each *pb.Entropy) bool { return bytes.Equal(each.Value, c.answered.GetShare()) }
	if c.lock.GetRound() != round.Number || !slices.ContainsFunc(round.Showdown.GetEntropy(), isOurs) {
		log.Printf("round %s was dealt without our share", round.Reference)
	} else if !bytes.Equal(seedHash[:], c.lock.SeedHash) || !proto.Equal(round.Showdown.Terms, c.lock.Terms) {
		report("a round was not dealt as its lock said", c.receipt, round.Receipt)
	}
}

func report(what string, receipts ...*pb.Receipt) {
	for _, receipt := range receipts {
		log.Printf("%s: %s", what, protojson.MarshalOptions{}.Format(receipt))
	}
}
