package reward

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/importer/native"
)

// Summary is how a stream went.
type Summary struct {
	Runs, Missing, Kept int
	// Err is the first reason why the work is unfinished or the input was bad.
	Err error
}

// pendingLine is a line of input whose answer is on its way.
type pendingLine struct {
	line   int
	answer chan Answer
	// release gives back the run's memory, once its answer is written.
	release func()
}

// Stream writes one line for each run that it reads, in the same order and as
// soon as it can, working up to ahead runs ahead, or fewer if they are large. When ctx
// ends it reads no more, and finishes what it has begun. The error is one of writing.
func (r *Rewarder) Stream(
	ctx context.Context, name string, in io.Reader, out io.Writer, ahead int,
) (s Summary, err error) {
	work, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	queue := make(chan pendingLine, ahead)
	ended := make(chan error, 1)
	budget := r.newWorkBudget()
	go func() {
		ended <- input.Lines(name, input.Text(in), func(number int, line []byte) error {
			size := sizeOf(line)
			release, err := budget.reserve(work, size)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			next := pendingLine{number, make(chan Answer, 1), release}
			var data []byte
			if size.check() == nil {
				data = bytes.Clone(line)
			}
			select {
			case queue <- next:
				go func() { next.answer <- r.answerWithin(work, data, size, native.Decode) }()
				return nil
			case <-work.Done():
				return work.Err()
			}
		})
	}()
	// A read of standard input cannot be interrupted, so the reader is not waited for.
	var end error
	for reading := true; reading || len(queue) > 0; {
		select {
		case next := <-queue:
			answer := <-next.answer
			s.count(name, next.line, &answer)
			if err := writeLine(out, answer); err != nil {
				return s, err
			}
			next.release()
		case end = <-ended:
			reading = false
		case <-doneWhile(ctx, reading):
			end = ctx.Err()
			reading = false
		}
	}
	if s.Err == nil {
		s.Err = end
	}
	return s, nil
}

// doneWhile is ctx.Done while reading, and afterwards a channel that never fires.
func doneWhile(ctx context.Context, reading bool) <-chan struct{} {
	if reading {
		return ctx.Done()
	}
	return nil
}

func (s *Summary) count(name string, line int, answer *Answer) {
	s.Runs++
	if answer.Reward == nil {
		s.Missing++
	}
	if answer.KeptAs != "" {
		s.Kept++
	}
	switch {
	case s.Err != nil:
	case answer.invalid():
		s.Err = bad.At(name, line, "%s", answer.Reason)
	case answer.keepErr != nil:
		s.Err = fmt.Errorf("%s, line %d: the run could not be kept: %w", name, line, answer.keepErr)
	case answer.Retry:
		s.Err = fmt.Errorf("%s, line %d: a call has to be made again: %s",
			name, line, answer.Reason)
	}
}
