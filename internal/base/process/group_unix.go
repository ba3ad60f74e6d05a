//go:build unix

package process

import (
	"io"
	"os/exec"
	"sync"
	"syscall"
)

const leaderScript = "trap '' HUP INT TERM; read _; kill -s KILL 0"

// group is a process group led by a shell that reads a pipe from us. When the
// pipe closes, as it does even if we are killed outright, the shell kills the group.
type group struct {
	leader *exec.Cmd
	pipe   io.Closer
	end    sync.Once
}

// startGroup starts cmd in a new group, which the caller must kill or release.
func startGroup(cmd *exec.Cmd) (_ *group, err error) {
	g := &group{leader: exec.Command("/bin/sh", "-c", leaderScript)}
	g.leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	g.pipe, err = g.leader.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := g.leader.Start(); err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.leader.Process.Pid}
	if err := cmd.Start(); err != nil {
		g.kill()
		return nil, err
	}
	return g, nil
}

// kill ends every member, unless the group was released.
func (g *group) kill() { g.killOnce(-g.leader.Process.Pid) }

// terminate asks the members to end. The leader ignores it.
func (g *group) terminate() { _ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGTERM) }

// release lets the group's other members live on.
func (g *group) release() { g.killOnce(g.leader.Process.Pid) }

func (g *group) killOnce(pid int) {
	g.end.Do(func() {
		_ = syscall.Kill(pid, syscall.SIGKILL)
		_ = g.leader.Wait()
	})
}
