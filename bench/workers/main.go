// Command workers measures how the rate of a slow judge grows from one worker to
// four, with a real Temporal server and a shared folder on this machine.
//
//	OVERRULE_TEST_SERVERS=FOLDER-OF-TEMPORAL go run ./bench/workers
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/overrule/overrule/bench/internal/harness"
	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/servertest"
)

var (
	runs    = flag.Int("runs", 32, "runs to judge")
	width   = flag.Int("j", 4, "calls that each worker keeps in flight")
	latency = flag.Duration("latency", 20*time.Second, "how long the model takes to answer")
)

const (
	many   = 4
	target = 3.5
)

func main() { harness.Main(bench) }

// rig is a study, which is the workers' folder too, and the flags that join them.
type rig struct {
	program, dir string
	site         []string
	calls        atomic.Int64
}

func bench(ctx context.Context, dir string) (err error) {
	programs := os.Getenv(servertest.Variable)
	if programs == "" {
		return fmt.Errorf("set %s to the folder that holds the program temporal",
			servertest.Variable)
	}
	r := &rig{dir: dir}
	r.program, err = harness.Build(ctx, dir)
	if err != nil {
		return err
	}
	server, err := servertest.StartTemporal(programs, dir)
	if err != nil {
		return err
	}
	defer server.Kill()
	model := httptest.NewServer(modeltest.Handler(func(modeltest.Request) modeltest.Response {
		r.calls.Add(1)
		return modeltest.Response{Text: "VERDICT: FAIL", Latency: *latency}
	}))
	defer model.Close()
	r.site = []string{
		"--temporal", server.Address,
		"--bucket", "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") + "/bucket",
	}
	if err := r.fill(ctx, model.URL); err != nil {
		return err
	}
	one, err := r.rate(ctx, 1)
	if err != nil {
		return err
	}
	four, err := r.rate(ctx, many)
	if err != nil {
		return err
	}
	return harness.AtLeast("four workers' rate over one worker's", four/one, target)
}

func (r *rig) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, r.program, args...)
	cmd.Dir, cmd.Env = r.dir, []string{"HOME=" + r.dir}
	return cmd
}

func (r *rig) fill(ctx context.Context, modelURL string) error {
	var lines []byte
	for i := range *runs {
		lines = fmt.Appendf(lines,
			`{"run_id":"r%d","instruction":"Save form %[1]d","gt_success":false}`+"\n", i)
	}
	declaration := fmt.Appendf(nil, "judges: {slow: {model: openai/m, base_url: %q}}",
		modelURL+"/v1")
	err := errors.Join(os.WriteFile(filepath.Join(r.dir, "runs.jsonl"), lines, 0o644),
		os.WriteFile(filepath.Join(r.dir, "overrule.yaml"), declaration, 0o644))
	if err == nil {
		_, err = harness.Run(r.command(ctx, "import", "runs.jsonl"))
	}
	return err
}

// rate times one further trial of every run, from the submitter's start to its end.
func (r *rig) rate(ctx context.Context, workers int) (perSecond float64, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for range workers {
		worker, err := r.startWorker(ctx)
		if err != nil {
			return 0, err
		}
		defer func() {
			stop()
			_ = worker.Wait() // it was killed
		}()
	}
	r.calls.Store(0)
	result, err := harness.Run(r.command(ctx, append([]string{"judge", "--fresh"}, r.site...)...))
	if err != nil {
		return 0, err
	}
	if calls := r.calls.Load(); calls != int64(*runs) {
		return 0, fmt.Errorf("%d calls were made for %d verdicts", calls, *runs)
	}
	perSecond = float64(*runs) / result.Wall.Seconds()
	fmt.Printf("workers: %d  %s  %.2f verdicts a second, of %.2f possible\n",
		workers, result, perSecond, float64(*width*workers)/latency.Seconds())
	return perSecond, nil
}

func (r *rig) startWorker(ctx context.Context) (*exec.Cmd, error) {
	worker := r.command(ctx, append([]string{"worker", "-j", fmt.Sprint(*width)}, r.site...)...)
	stderr, err := worker.StderrPipe()
	if err == nil {
		err = worker.Start()
	}
	if err != nil {
		return nil, err
	}
	if said, _ := bufio.NewReader(stderr).ReadString('\n'); !strings.Contains(said, "takes jobs") {
		return nil, fmt.Errorf("a worker did not start: %s", said)
	}
	go func() { _, _ = io.Copy(os.Stderr, stderr) }()
	return worker, nil
}
