package process

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Process is a running program, with whatever it starts.
type Process struct {
	name    string
	running running
	// The output goes to files, since a pipe would tie our wait to the program's children.
	stdout, stderr *os.File
	exited         chan struct{}
	err            error
}

// Start runs the command. The caller must Close the process.
func Start(c Command) (*Process, error) {
	p := &Process{exited: make(chan struct{})}
	if err := p.start(c); err != nil {
		p.discardOutput()
		return nil, err
	}
	go func() {
		p.err = p.running.wait()
		close(p.exited)
	}()
	return p, nil
}

func (p *Process) start(c Command) (err error) {
	for _, file := range []**os.File{&p.stdout, &p.stderr} {
		*file, err = os.CreateTemp("", "overrule-output-*")
		if err != nil {
			return err
		}
		// Where an open file can be removed, not even a kill leaves it behind.
		_ = os.Remove((*file).Name())
	}
	p.running, err = c.start(p.stdout, p.stderr)
	if err != nil {
		return err
	}
	p.name = filepath.Base(p.running.cmd.Path)
	return nil
}

// Exited is closed when the program itself has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Err waits for the program, and says how it failed and what it said last.
func (p *Process) Err() error {
	<-p.exited
	if p.err == nil {
		return nil
	}
	const quotedBytes = 400
	said := tail(p.stderr, quotedBytes)
	if said == "" {
		said = tail(p.stdout, quotedBytes)
	}
	if said == "" {
		return fmt.Errorf("%s: %w", p.name, p.err)
	}
	return fmt.Errorf("%s: %w: %s", p.name, p.err, strings.Join(strings.Fields(said), " "))
}

// Stop asks the program to end, waits for at most grace, and then calls Close.
func (p *Process) Stop(grace time.Duration) {
	select {
	case <-p.exited:
	default:
		p.running.terminate()
		select {
		case <-p.exited:
		case <-time.After(grace):
		}
	}
	p.Close()
}

// Close kills the program and its children, and waits for it. It may be called again.
func (p *Process) Close() {
	p.running.kill()
	<-p.exited
	p.discardOutput()
}

func (p *Process) discardOutput() {
	for _, file := range []*os.File{p.stdout, p.stderr} {
		if file != nil {
			_, _ = file.Close(), os.Remove(file.Name())
		}
	}
}

// Run waits for the command, and returns the last 64 KiB that it printed. What
// it leaves running when it succeeds, such as a restarted server, stays.
func Run(ctx context.Context, c Command) (string, error) {
	p, err := Start(c)
	if err != nil {
		return "", err
	}
	defer p.Close()
	select {
	case <-ctx.Done():
		return "", fmt.Errorf("%s: %w", p.name, context.Cause(ctx))
	case <-p.exited:
	}
	if err := p.Err(); err != nil {
		return "", err
	}
	p.running.release()
	return tail(p.stdout, 64<<10), nil
}

func tail(file *os.File, size int64) string {
	info, err := file.Stat()
	if err != nil {
		return ""
	}
	data, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-size), size))
	return strings.TrimSpace(strings.ToValidUTF8(string(data), ""))
}
