package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// Run runs a job to its end or its time limit, and leaves none of its processes
// behind, even if this process is killed. An error means that the sandbox could
// not be set up or that ctx ended; the program's own failure is in the Result.
func Run(ctx context.Context, job Job) (Result, error) {
	bwrap, err := findBubblewrap(runtime.GOOS)
	if err != nil {
		return Result{}, err
	}
	if err := job.Private.Check(job.Binds); err != nil {
		return Result{}, err
	}
	dir, err := os.MkdirTemp("", "overrule-sandbox-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir)
	mounts, err := layOut(dir, job)
	if err != nil {
		return Result{}, err
	}
	control, err := newControl()
	if err != nil {
		return Result{}, err
	}
	defer control.close()

	limited, cancel := context.WithTimeout(ctx, cmp.Or(job.Limits.Time, DefaultTime))
	defer cancel()
	var stdout, stderr output
	cmd := command(limited, bwrap)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.ExtraFiles = []*os.File{control.inner}
	ended := make(chan error, 1)
	go func() {
		defer control.inner.Close()
		ended <- supervise(cmd, job, dir, mounts)
	}()
	controlErr := control.serve(job.Gateway)
	if controlErr != nil {
		control.outer.Close()
	}
	runErr := <-ended

	result := Result{
		ExitCode: cmd.ProcessState.ExitCode(),
		Stdout:   stdout.bytes(),
		Stderr:   stderr.bytes(),
	}
	switch {
	case ctx.Err() != nil:
		return result, context.Cause(ctx)
	case limited.Err() != nil && result.ExitCode < 0:
		result.TimedOut, result.AnswerErr = true, os.ErrNotExist
		return result, nil
	case cmd.ProcessState == nil:
		return result, notStarted(runErr.Error())
	case controlErr != nil:
		return result, notStarted(cmp.Or(string(result.Stderr), controlErr.Error()))
	}
	result.Answer, result.AnswerErr = control.readAnswer(job.Answer)
	return result, nil
}

func command(ctx context.Context, bwrap string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, bwrap)
	// Bubblewrap stays inside as process 1, where its environment can be read.
	cmd.Env = []string{}
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	// The group includes a child that bubblewrap has not yet tied to its own life.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// supervise runs bubblewrap from a thread of its own, which ends with the
// goroutine: the kernel kills a sandbox when the thread that started it ends.
func supervise(cmd *exec.Cmd, job Job, dir string, mounts []mount) error {
	runtime.LockOSThread()
	if os.Geteuid() == 0 {
		exposed, err := exposeToNobody(dir, append(mounts, mount{source: cmd.Path}))
		if err != nil {
			return fmt.Errorf("drop root: %w", err)
		}
		cmd.Path = exposed[len(mounts)].source
		mounts = exposed[:len(mounts)]
		cmd.SysProcAttr.Credential = nobody
	}
	cmd.Args = append(cmd.Args, arguments(job, mounts)...)
	return cmd.Run()
}
