//go:build unix

package procgroup

import (
	"io"
	"os/exec"
	"sync"
	"syscall"
)

// Group is a process group led by a shell that reads a pipe from us. When the
// pipe closes, as it does even if we are killed outright, the shell kills the group.
type Group struct {
	leader *exec.Cmd
	pipe   io.Closer
	end    sync.Once
}

// Start starts cmd in a new group, which the caller must Kill or Release.
func Start(cmd *exec.Cmd) (_ *Group, err error) {
	g := &Group{leader: exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0")}
	g.leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if g.pipe, err = g.leader.StdinPipe(); err != nil {
		return nil, err
	}
	if err := g.leader.Start(); err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.leader.Process.Pid}
	if err := cmd.Start(); err != nil {
		g.Kill()
		return nil, err
	}
	return g, nil
}

// Kill ends every member, unless the group was released.
func (g *Group) Kill() { g.signal(-g.leader.Process.Pid) }

// Terminate asks the members to end. The leader ignores it.
func (g *Group) Terminate() { _ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGTERM) }

// Release lets the group's other members live on.
func (g *Group) Release() { g.signal(g.leader.Process.Pid) }

func (g *Group) signal(pid int) {
	g.end.Do(func() {
		_ = syscall.Kill(pid, syscall.SIGKILL)
		_ = g.leader.Wait()
	})
}
