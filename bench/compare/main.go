// Command compare times "overrule compare" beside "overrule score" on one
// table of many judges.
//
//	go run ./bench/compare
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/bench/internal/harness"
)

var (
	runs    = flag.Int("runs", 100_000, "runs in the table")
	judges  = flag.Int("judges", 20, "judges in the table")
	perTask = flag.Int("runs-per-task", 4, "the mean number of runs in a task")
	repeats = flag.Int("repeats", 3, "times to run each command, in turn; the median counts")
)

func main() { harness.Main(bench) }

func bench(ctx context.Context, dir string) error {
	if *perTask < 1 || *runs < *perTask || *judges < 2 || *repeats < 1 {
		return errors.New("give at least one task, two judges and one repeat")
	}
	program, err := harness.Build(ctx, dir)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, "verdicts.jsonl")
	if err := writeTable(path); err != nil {
		return err
	}
	results := map[string][]harness.Result{}
	for range *repeats {
		for _, command := range []string{"score", "compare"} {
			result, err := harness.Run(exec.CommandContext(ctx, program,
				command, "--format", "json", path))
			if err != nil {
				return err
			}
			results[command] = append(results[command], result)
		}
	}
	score, compare := harness.Median(results["score"]), harness.Median(results["compare"])
	pairs := gjson.GetBytes(compare.Stdout, fmt.Sprintf("pairs.#(runs==%d)#|#", *runs)).Int()
	if want := *judges * (*judges - 1) / 2; pairs != int64(want) {
		return fmt.Errorf("compare gave %d pairs on all the runs, and the table has %d",
			pairs, want)
	}
	fmt.Printf("score    %d judges, %d runs  %v\n", *judges, *runs, score)
	fmt.Printf("compare  %d pairs  %v\n", pairs, compare)
	return harness.AtMost("times as long as score", compare.Wall.Seconds()/score.Wall.Seconds(), 10)
}

// writeTable writes made-up wide rows, in which each judge errs more often than the one before.
func writeTable(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	for run := range *runs {
		succeeded := random.Float64() < 0.45
		line := fmt.Appendf(nil, `{"run_id":"r%d","task_id":"t%d","gt_success":%t`,
			run, random.IntN(*runs / *perTask), succeeded)
		for judge := range *judges {
			errs := random.Float64() < 0.05+0.3*float64(judge)/float64(*judges)
			line = fmt.Appendf(line, `,"j%d_verdict":%t`, judge, succeeded != errs)
		}
		// A failure to write shows at Flush.
		_, _ = out.Write(append(line, "}\n"...))
	}
	return errors.Join(out.Flush(), file.Close())
}
