// Reads a tree with torchwood and golang.org/x/mod, which know nothing of Pai Gow.
//
// It takes a JSON job on its input, prints the leaves in hex, and fails at the first flaw.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"filippo.io/torchwood"
	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type job struct {
	URL, Key, Old, New string
	Consistency        []tlog.Hash
	Proofs             []struct {
		Index  int64 `json:",string"`
		Leaf   []byte
		Hashes []tlog.Hash
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func signedTree(text, key string) tlog.Tree {
	opened := must(note.Open([]byte(text), note.VerifierList(must(note.NewVerifier(key)))))
	return must(torchwood.ParseCheckpoint(opened.Text)).Tree
}

func main() {
	var given job
	check(json.NewDecoder(os.Stdin).Decode(&given))
	old, tree := signedTree(given.Old, given.Key), signedTree(given.New, given.Key)
	check(tlog.CheckTree(given.Consistency, tree.N, tree.Hash, old.N, old.Hash))
	for _, proof := range given.Proofs {
		leaf := tlog.RecordHash(proof.Leaf)
		check(tlog.CheckRecord(proof.Hashes, tree.N, tree.Hash, proof.Index, leaf))
	}
	client := must(torchwood.NewClient(must(torchwood.NewTileFetcher(given.URL))))
	// The client checks each leaf against the tiles, and may stop before a partial one.
	for next := int64(0); next < tree.N; check(client.Err()) {
		for _, leaf := range client.Entries(context.Background(), tree, next) {
			fmt.Printf("%x\n", leaf)
			next++
		}
	}
}
