// Package process runs the user's own programs for a recording: agents,
// applications, resets and checkers. None of them outlives Overrule.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/overrule/overrule/internal/base/procgroup"
)

// Command is a program to run, with no shell in between.
type Command struct {
	Args []string
	// Dir is the working folder, which a relative path to the program starts from.
	Dir string
	// Env is added to this process's environment.
	Env   []string
	Stdin string
}

// Fill returns args with each {name} replaced by its value, and {overrule} by
// this program. Other braces stay, and a value is never filled in again.
func Fill(args []string, values map[string]string) []string {
	self, err := os.Executable()
	if err != nil {
		self = os.Args[0]
	}
	pairs := []string{"{overrule}", self}
	for name, value := range values {
		pairs = append(pairs, "{"+name+"}", value)
	}
	replacer := strings.NewReplacer(pairs...)
	filled := make([]string, len(args))
	for i, arg := range args {
		filled[i] = replacer.Replace(arg)
	}
	return filled
}

// Find returns the path of the command's program.
func (c Command) Find() (string, error) {
	program := c.Args[0]
	if filepath.Base(program) != program && !filepath.IsAbs(program) {
		var err error
		if program, err = filepath.Abs(filepath.Join(c.Dir, program)); err != nil {
			return "", err
		}
	}
	return exec.LookPath(program)
}

// Process is a running program, with whatever it starts.
type Process struct {
	name  string
	group *procgroup.Group
	// The output goes to files, since a pipe would tie our wait to the program's children.
	stdout, stderr *os.File
	exited         chan struct{}
	err            error
}

// Start runs the command. The caller must Close the process.
func Start(c Command) (_ *Process, err error) {
	path, err := c.Find()
	if err != nil {
		return nil, err
	}
	p := &Process{name: filepath.Base(path), exited: make(chan struct{})}
	defer func() {
		if err != nil {
			p.discardOutput()
		}
	}()
	for _, file := range []**os.File{&p.stdout, &p.stderr} {
		if *file, err = os.CreateTemp("", "overrule-output-*"); err != nil {
			return nil, err
		}
		_ = os.Remove((*file).Name()) // where an open file can be removed, not even a kill leaves it behind
	}
	cmd := exec.Command(path, c.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Dir, strings.NewReader(c.Stdin), p.stdout, p.stderr, time.Second
	cmd.Env = append(cmd.Environ(), c.Env...)
	if p.group, err = procgroup.Start(cmd); err != nil {
		return nil, err
	}
	go func() {
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			p.err = err
		}
		close(p.exited)
	}()
	return p, nil
}

// Exited is closed when the program itself has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Err waits for the program, and says how it failed and what it said last.
func (p *Process) Err() error {
	if <-p.exited; p.err == nil {
		return nil
	}
	const lastWords = 400
	said := tail(p.stderr, lastWords)
	if said == "" {
		said = tail(p.stdout, lastWords)
	}
	if said == "" {
		return fmt.Errorf("%s: %w", p.name, p.err)
	}
	return fmt.Errorf("%s: %w: %s", p.name, p.err, strings.Join(strings.Fields(said), " "))
}

// Stop is Close, after the program has had a while to end by itself.
func (p *Process) Stop(grace time.Duration) {
	select {
	case <-p.exited:
	default:
		p.group.Terminate()
		select {
		case <-p.exited:
		case <-time.After(grace):
		}
	}
	p.Close()
}

// Close kills the program and its children, and waits for it. It may be called again.
func (p *Process) Close() {
	p.group.Kill()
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
	p.group.Release()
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
