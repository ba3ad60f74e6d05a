package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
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
		absolute, err := filepath.Abs(filepath.Join(c.Dir, program))
		if err != nil {
			return "", err
		}
		program = absolute
	}
	return exec.LookPath(program)
}

// running is a started command and the process group that it is in.
type running struct {
	*group
	cmd *exec.Cmd
}

// start is the one place where a user's program is started. The caller must
// kill or release the group.
func (c Command) start(stdout, stderr io.Writer) (running, error) {
	path, err := c.Find()
	if err != nil {
		return running{}, err
	}
	cmd := exec.Command(path, c.Args[1:]...)
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.Stdin), stdout, stderr
	cmd.WaitDelay = time.Second // for a child that outlives the program and holds its streams
	g, err := startGroup(cmd)
	return running{g, cmd}, err
}

// wait returns how the program itself failed. A child that is still running is no failure.
func (r running) wait() error {
	if err := r.cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}
