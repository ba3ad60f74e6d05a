//go:build !unix

package procgroup

import "os/exec"

// Group is the program alone where there are no process groups.
type Group struct{ cmd *exec.Cmd }

// Start starts cmd.
func Start(cmd *exec.Cmd) (*Group, error) { return &Group{cmd}, cmd.Start() }

// Kill ends the program.
func (g *Group) Kill() { _ = g.cmd.Process.Kill() }

// Terminate is Kill, since there is no gentler way.
func (g *Group) Terminate() { g.Kill() }

// Release has nothing to do.
func (g *Group) Release() {}
