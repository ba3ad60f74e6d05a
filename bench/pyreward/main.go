// Command pyreward times one call of the Python package's Reward, on TRL's rollouts, against
// the ideal: the scripted model kept as busy as the server's jobs allow, with nothing added.
//
//	go run ./bench/pyreward
//
// Run it from the root of the checkout. It needs Python, and no package.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/overrule/overrule/bench/internal/harness"
	"github.com/overrule/overrule/internal/testutil/modeltest"
)

var (
	rollouts = flag.Int("rollouts", 1024, "rollouts in the call")
	jobs     = flag.Int("jobs", 256, "runs that the server judges at once")
	latency  = flag.Duration("latency", time.Second, "how long the scripted model takes")
	python   = flag.String("python", "python3", "the `PROGRAM` that runs the package")
)

//go:embed call.py
var script string

const (
	// The model passes a run that has this text, so that call.py can check each reward.
	saved  = "The form was saved"
	config = "judges:\n  scripted:\n    model: openai/scripted\n    base_url: %s/v1\n"
)

func main() { harness.Main(bench) }

func bench(ctx context.Context, dir string) error {
	if *rollouts < 1 || *jobs < 1 || *latency <= 0 {
		return errors.New("give at least 1 rollout and 1 job, and a latency")
	}
	program, err := harness.Build(ctx, dir)
	if err != nil {
		return err
	}
	var calls atomic.Int64
	model := httptest.NewServer(modeltest.Handler(func(r modeltest.Request) modeltest.Response {
		calls.Add(1)
		if strings.Contains(string(r.Body), saved) {
			return modeltest.Response{Text: "VERDICT: SUCCESS", Latency: *latency}
		}
		return modeltest.Response{Text: "VERDICT: FAIL", Latency: *latency}
	}))
	defer model.Close()
	declared := fmt.Appendf(nil, config, model.URL)
	if err := os.WriteFile(filepath.Join(dir, "overrule.yaml"), declared, 0o644); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, *python, "-c", script,
		dir, strconv.Itoa(*rollouts), strconv.Itoa(*jobs), saved)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "OVERRULE_BIN=" + program, "PYTHONPATH=python/src",
	}
	result, err := harness.Run(cmd)
	if err != nil {
		return err
	}
	var seconds, wrong float64
	if _, err := fmt.Sscan(string(result.Stdout), &seconds, &wrong); err != nil {
		return fmt.Errorf("call.py printed %q: %w", result.Stdout, err)
	}
	rounds := (*rollouts + *jobs - 1) / *jobs
	ideal := float64(rounds) * latency.Seconds()
	fmt.Printf("%d rollouts, %d at once, a model that takes %v\nReward  %.2f s\nideal   %.2f s\n",
		*rollouts, *jobs, *latency, seconds, ideal)
	return errors.Join(
		harness.AtMost("wrong rewards", wrong, 0),
		harness.AtMost("model calls beyond one a rollout", float64(int(calls.Load())-*rollouts), 0),
		harness.AtMost("times the ideal", seconds/ideal, 1.2))
}
