package process

import (
	"context"
	"strings"
)

// Output is what a program printed, and how it ended.
type Output struct {
	Stdout, Stderr Tail
	// Err is nil if the program exited with 0.
	Err error
}

// Tail is the end of a stream.
type Tail struct {
	Bytes []byte
	// Cut means that earlier bytes were dropped.
	Cut bool

	limit int
}

func (t *Tail) Write(p []byte) (int, error) {
	t.Bytes = append(t.Bytes, p...)
	if len(t.Bytes) > t.limit {
		t.Bytes, t.Cut = t.Bytes[len(t.Bytes)-t.limit:], true
	}
	return len(p), nil
}

// Capture waits for the command, and keeps the last limit bytes of each stream in
// memory. When ctx ends, it kills the program and its children. Otherwise, what
// the program leaves running stays. An error means that it could not be started.
func Capture(ctx context.Context, c Command, limit int) (Output, error) {
	out := Output{Stdout: Tail{limit: limit}, Stderr: Tail{limit: limit}}
	r, err := c.start(&out.Stdout, &out.Stderr)
	if err != nil {
		return Output{}, err
	}
	cancelKill := context.AfterFunc(ctx, r.kill)
	out.Err = r.wait()
	if cancelKill() {
		r.release()
	}
	return out, nil
}

// LastLine is the last line that is not blank.
func (t *Tail) LastLine() string {
	text := strings.TrimSpace(string(t.Bytes))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
