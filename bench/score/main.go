// Command score times "overrule score" on a wide table, beside a baseline
// command that is given the same file as its last argument.
//
//	go run ./bench/score python3 baseline.py
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/bench/internal/harness"
)

var (
	rows    = flag.Int("rows", 1_000_000, "rows in the table; a tenth as many tasks")
	repeats = flag.Int("repeats", 3, "times to run each command, in turn; the median counts")
)

func main() { harness.Main(bench) }

func bench(ctx context.Context, dir string) error {
	if *rows < 100 || *repeats < 1 {
		return errors.New("give at least 100 rows and 1 repeat")
	}
	program, err := harness.Build(ctx, dir)
	if err != nil {
		return err
	}
	whole, tenth := filepath.Join(dir, "whole.jsonl"), filepath.Join(dir, "tenth.jsonl")
	want, err := writeTable(whole, *rows)
	if err != nil {
		return err
	}
	if _, err := writeTable(tenth, *rows/10); err != nil {
		return err
	}
	commands := [][]string{
		{program, "score", "--format", "json", whole},
		{program, "score", "--format", "json", tenth},
	}
	if flag.NArg() > 0 {
		commands = append(commands, slices.Concat(flag.Args(), []string{whole}))
	}
	results, err := timeInTurn(ctx, commands)
	if err != nil {
		return err
	}
	if err := checkCounts(results[0].Stdout, want); err != nil {
		return err
	}
	return report(results)
}

// timeInTurn spreads a busy spell of the machine over all the commands.
func timeInTurn(ctx context.Context, commands [][]string) ([]harness.Result, error) {
	all := make([][]harness.Result, len(commands))
	for range *repeats {
		for i, command := range commands {
			result, err := harness.Run(exec.CommandContext(ctx, command[0], command[1:]...))
			if err != nil {
				return nil, err
			}
			all[i] = append(all[i], result)
		}
	}
	medians := make([]harness.Result, len(commands))
	for i, results := range all {
		medians[i] = harness.Median(results)
	}
	return medians, nil
}

func checkCounts(output []byte, want map[string]counts) error {
	var score struct {
		Judges []struct {
			Name string `json:"name"`
			All  counts `json:"all"`
		} `json:"judges"`
	}
	if err := json.Unmarshal(output, &score); err != nil {
		return err
	}
	if len(score.Judges) != len(want) {
		return fmt.Errorf("score found %d judges, and the table has %d",
			len(score.Judges), len(want))
	}
	for _, j := range score.Judges {
		if j.All != want[j.Name] {
			return fmt.Errorf("score counted %+v for %s, and the table has %+v",
				j.All, j.Name, want[j.Name])
		}
	}
	return nil
}

func report(results []harness.Result) error {
	whole, tenth := results[0], results[1]
	fmt.Printf("overrule  %9d rows  %v\n", *rows, whole)
	fmt.Printf("overrule  %9d rows  %v\n", *rows/10, tenth)
	var missed []error
	if len(results) > 2 {
		baseline := results[2]
		fmt.Printf("baseline  %9d rows  %v\n", *rows, baseline)
		missed = append(missed, harness.AtLeast("times faster than the baseline",
			baseline.Wall.Seconds()/whole.Wall.Seconds(), 8))
		if baseline.PeakBytes > 0 {
			missed = append(missed, harness.AtMost("share of the baseline's memory",
				whole.PeakMB()/baseline.PeakMB(), 0.25))
		}
	}
	return errors.Join(append(missed, harness.AtMost("times the time for ten times the rows",
		whole.Wall.Seconds()/tenth.Wall.Seconds(), 12))...)
}
