// Package harness is what the benchmarks share: it builds the program, times
// processes, and holds figures against their targets.
package harness

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"time"
)

var prebuilt = flag.String("overrule", "", "measure this `PROGRAM` instead of building one")

// Main parses the flags and runs a benchmark in a folder that it then removes.
// An error, such as a missed target, is exit 1.
func Main(bench func(ctx context.Context, dir string) error) {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	dir, err := os.MkdirTemp("", "overrule-bench-")
	if err == nil {
		err = errors.Join(bench(ctx, dir), os.RemoveAll(dir))
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Build compiles the program into dir and returns its path, or that of -overrule.
func Build(ctx context.Context, dir string) (string, error) {
	if *prebuilt != "" {
		return filepath.Abs(*prebuilt)
	}
	// Windows needs the extension, and the others do not mind it.
	program := filepath.Join(dir, "overrule.exe")
	_, err := Run(exec.CommandContext(ctx, "go", "build", "-o", program,
		"github.com/overrule/overrule/cmd/overrule"))
	return program, err
}

// Result is what one process took.
type Result struct {
	Wall, CPU time.Duration
	// PeakBytes is the largest resident size, or 0 where the system does not say.
	// Linux counts the benchmark's own size at the start, so keep that small.
	PeakBytes int64
	// Stdout is empty if the command had its own.
	Stdout []byte
}

// PeakMB is PeakBytes in millions.
func (r Result) PeakMB() float64 { return float64(r.PeakBytes) / 1e6 }

func (r Result) String() string {
	return fmt.Sprintf("%6.2f s  %6.2f s of CPU  %5.0f MB",
		r.Wall.Seconds(), r.CPU.Seconds(), r.PeakMB())
}

// Run times a command. Any exit but 0 is an error, which holds its standard error.
func Run(cmd *exec.Cmd) (Result, error) {
	var stdout, stderr bytes.Buffer
	if cmd.Stdout == nil {
		cmd.Stdout = &stdout
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &stderr
	}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return Result{}, fmt.Errorf("%v: %w\n%s", cmd, err, bytes.TrimSpace(stderr.Bytes()))
	}
	state := cmd.ProcessState
	return Result{
		Wall:      time.Since(start),
		CPU:       state.UserTime() + state.SystemTime(),
		PeakBytes: peakBytes(state),
		Stdout:    stdout.Bytes(),
	}, nil
}

// Median is the result whose wall time is in the middle.
func Median(results []Result) Result {
	byWall := slices.SortedFunc(slices.Values(results), func(a, b Result) int {
		return cmp.Compare(a.Wall, b.Wall)
	})
	return byWall[len(byWall)/2]
}

// AtLeast prints a figure beside its target, and returns an error if it is below.
func AtLeast(name string, figure, target float64) error {
	return hold(name, figure, "at least", target, figure >= target)
}

// AtMost prints a figure beside its target, and returns an error if it is above.
func AtMost(name string, figure, target float64) error {
	return hold(name, figure, "at most", target, figure <= target)
}

func hold(name string, figure float64, relation string, target float64, met bool) error {
	fmt.Printf("%s: %.3g (target: %s %v)\n", name, figure, relation, target)
	if !met {
		return fmt.Errorf("target missed: %s", name)
	}
	return nil
}
