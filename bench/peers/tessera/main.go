// Measures durable appends to Tessera's POSIX driver, from writers that each wait for their own.
//
// Usage: tessera-driver DIRECTORY WRITERS SECONDS BATCH_SIZE BATCH_MICROSECONDS
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/transparency-dev/tessera"
	"github.com/transparency-dev/tessera/storage/posix"
	"golang.org/x/mod/sumdb/note"
)

const entryBytes = 600

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	parseArgument := func(index int) int { return must(strconv.Atoi(os.Args[index])) }
	ctx := context.Background()
	secret, _, err := note.GenerateKey(rand.Reader, "benchmark")
	signer := must(note.NewSigner(must(secret, err)))
	driver := must(posix.New(ctx, posix.Config{Path: os.Args[1]}))
	options := tessera.NewAppendOptions().
		WithCheckpointSigner(signer).
		WithBatching(uint(parseArgument(4)), time.Duration(parseArgument(5))*time.Microsecond)
	appender, _, _, err := tessera.NewAppender(ctx, driver, options)
	must(appender, err)

	var appended atomic.Int64
	var writers sync.WaitGroup
	start := time.Now()
	for range parseArgument(2) {
		writers.Go(func() {
			for time.Since(start) < time.Duration(parseArgument(3))*time.Second {
				entry := make([]byte, entryBytes)
				must(rand.Read(entry[:16]))
				must(appender.Add(ctx, tessera.NewEntry(entry))())
				appended.Add(1)
			}
		})
	}
	writers.Wait()
	fmt.Println(float64(appended.Load()) / time.Since(start).Seconds())
}
