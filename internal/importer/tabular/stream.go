package tabular

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/input"
)

// batchReader cuts one file into batches.
type batchReader interface {
	// fill takes the next part of the file. With the last it returns io.EOF.
	fill(*batch) error
	// parse does the rest of the work on a filled batch, on any goroutine.
	parse(*batch) error
}

// pendingBatch is a batch that is being parsed. Parsed delivers the result.
type pendingBatch struct {
	*batch
	parsed chan error
}

func (o *Options) opener(path string) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) {
		if path == Stdin {
			return io.NopCloser(o.Stdin), nil
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return nil, bad.At(path, 0, "this is a folder: give a table, or -C for a study")
		}
		return input.Open(path)
	}
}

// consumer is given the batches in the file's order. The function that it returns is
// called in the same order on another goroutine, while the consumer works on the next
// batch.
type consumer func(*batch) (later func() error, err error)

// stream parses a file on all cores for a consumer. It returns when ctx ends,
// even while the file blocks.
func stream(
	ctx context.Context, name string, open func() (io.ReadCloser, error),
	recognises func(string) bool, use consumer,
) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	source, err := open()
	if err != nil {
		return err
	}
	defer source.Close()
	// A few goroutines that parse are enough to feed the consumer.
	inFlight := 4 + 2*min(runtime.GOMAXPROCS(0), 4)
	free := make(chan *batch, inFlight)
	queue := make(chan pendingBatch, inFlight+1)
	rest := make(chan func() error, inFlight)
	for range inFlight {
		free <- newBatch()
	}
	go func() {
		defer close(queue)
		f, err := detectFormat(name, source, recognises)
		if err == nil {
			err = produce(ctx, f, free, queue)
		}
		if err != nil {
			failed := pendingBatch{parsed: make(chan error, 1)}
			failed.parsed <- err
			queue <- failed
		}
	}()
	var finisher errgroup.Group
	finisher.Go(func() error {
		for later := range rest {
			if err := later(); err != nil {
				stop()
				return err
			}
		}
		return nil
	})
	err = consume(ctx, use, queue, rest, free)
	close(rest)
	// The finisher's error is the one that comes first in the file.
	return cmp.Or(finisher.Wait(), err)
}

func consume(
	ctx context.Context, use consumer, queue <-chan pendingBatch, rest chan<- func() error,
	free chan<- *batch,
) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case next, more := <-queue:
			if !more {
				return nil
			}
			if err := <-next.parsed; err != nil {
				return err
			}
			later, err := use(next.batch)
			if err != nil {
				return err
			}
			rest <- func() error {
				defer func() { free <- next.batch }()
				return later()
			}
		}
	}
}

func produce(
	ctx context.Context, f batchReader, free <-chan *batch, queue chan<- pendingBatch,
) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case b := <-free:
			b.reset()
			err := f.fill(b)
			if err != nil && !errors.Is(err, io.EOF) || bad.Is(err) {
				return err
			}
			next := pendingBatch{b, make(chan error, 1)}
			go func() { next.parsed <- f.parse(b) }()
			queue <- next
			if errors.Is(err, io.EOF) {
				return nil
			}
		}
	}
}
