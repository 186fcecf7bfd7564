// sumdb-check verifies a tlog-proof with Go's own note and tlog packages.
//
// Usage: sumdb-check VERIFIER-KEY PROOF-FILE LEAF-HASH-IN-HEX
package main

import (
	"encoding/hex"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	head, signed, _ := strings.Cut(string(must(os.ReadFile(os.Args[2]))), "\n\n")
	opened := must(note.Open([]byte(signed), note.VerifierList(must(note.NewVerifier(os.Args[1])))))
	body, lines := strings.Split(opened.Text, "\n"), strings.Split(head, "\n")
	var proof tlog.RecordProof
	for _, line := range lines[3:] {
		proof = append(proof, must(tlog.ParseHash(line)))
	}
	size := must(strconv.ParseInt(body[1], 10, 64))
	index := must(strconv.ParseInt(strings.TrimPrefix(lines[2], "index "), 10, 64))
	leaf := tlog.Hash(must(hex.DecodeString(os.Args[3])))
	must(0, tlog.CheckRecord(proof, size, must(tlog.ParseHash(body[2])), index, leaf))
	fmt.Println("included")
}
