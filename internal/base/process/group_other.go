//go:build !unix

package process

import "os/exec"

// group is the program alone where there are no process groups.
type group struct{ cmd *exec.Cmd }

// startGroup starts cmd.
func startGroup(cmd *exec.Cmd) (*group, error) { return &group{cmd}, cmd.Start() }

// kill ends the program.
func (g *group) kill() { _ = g.cmd.Process.Kill() }

// terminate is kill, since there is no gentler way.
func (g *group) terminate() { g.kill() }

// release has nothing to do.
func (g *group) release() {}
