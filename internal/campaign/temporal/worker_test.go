//go:build unix

package temporal

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask/retry"
	"github.com/overrule/overrule/internal/testutil/servertest"
)

func TestTheLastWorkerGivesTurnsUntilItsCallsAreDone(t *testing.T) {
	dir := t.TempDir()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "TEMPORAL_") {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
	t.Setenv("TEMPORAL_CONFIG_FILE", filepath.Join(dir, "none.toml"))
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	site := job.Site{Server: servertest.Temporal(t).Address, Bucket: "file://" + t.TempDir(), Sayf: t.Logf}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	spec := config.JudgeSpec{Kind: config.KindCommand,
		Command: []string{"sh", "-c", "touch busy; while [ -e busy ]; do sleep 1; done"}}
	j, err := judge.New(ctx, verdict.NameOf("j"), spec, judge.Env{Dir: dir})
	must(err)
	must(j.Open(ctx))
	blobs := &blob.Memory{}
	content, err := job.Put(blobs, &run.Content{Instruction: "Look"})
	must(err)
	remote, err := Fleet{}.Submit(ctx, site, job.Submission{Blobs: blobs, Heartbeat: time.Minute, Wait: time.Minute})
	must(err)
	defer remote.Close()
	must(remote.Open(ctx, j))

	var running sync.WaitGroup
	defer running.Wait()
	defer remote.Recall() // no worker is left to end the workflow
	busy := filepath.Join(dir, "busy")
	defer os.Remove(busy)
	accepting, stop := context.WithCancel(ctx)
	defer stop()
	running.Go(func() { _, _ = Fleet{}.Work(accepting, site, job.WorkerOptions{Judges: []*judge.Judge{j}, Width: 1}) })
	running.Go(func() { _, _ = remote.Execute(ctx, job.Job{Identity: j.Identity, Ticket: "T", Content: content}) })
	for _, err := os.Stat(busy); err != nil; _, err = os.Stat(busy) {
		must(retry.Sleep(ctx, 50*time.Millisecond))
	}
	stop()
	time.Sleep(time.Second) // for its polls to end
	p := &pacer{client: remote.(*submitter).client, key: job.RateKey(j)}
	if err := p.wait(ctx, 60); err != nil {
		t.Errorf("a call in flight got no turn: %v", err)
	}
}
