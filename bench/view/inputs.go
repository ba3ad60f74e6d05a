package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
)

const judges = 10

// writeLines writes a line or several for each run. A failure to write shows at Flush.
func writeLines(path string, runs int, write func(out io.Writer, run int, succeeded bool)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out, labels := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	for run := range runs {
		write(out, run, labels.Float64() < 0.45)
	}
	return errors.Join(out.Flush(), file.Close())
}

// writeRuns makes up runs of five steps, ten to a task.
func writeRuns(path string, runs int) error {
	return writeLines(path, runs, func(out io.Writer, run int, succeeded bool) {
		_, _ = fmt.Fprintf(out,
			`{"run_id": "r%d", "task_id": "t%d", "source": "natural", `+
				`"instruction": "Refund order %d and tell the customer", "steps": [`,
			run, run/10, run/10)
		for step := range 4 {
			_, _ = fmt.Fprintf(out,
				`{"action": "click #row-%d", `+
					`"observation": "Order %d, page %d of the shop's list of open orders"}, `,
				step, run, step)
		}
		_, _ = fmt.Fprintf(out,
			`{"action": "click #save"}], "final_message": "Refunded %d.", `+
				`"claimed": true, "gt_success": %t}`+"\n",
			run, succeeded)
	})
}

// writeVerdicts makes up a verdict of each judge on each of those runs, one to a line.
func writeVerdicts(path string, runs int) error {
	random := rand.New(rand.NewPCG(3, 4))
	return writeLines(path, runs, func(out io.Writer, run int, succeeded bool) {
		for judge := range judges {
			word := "fail"
			if succeeded == (random.Float64() < 0.95-0.02*float64(judge)) {
				word = "pass"
			}
			_, _ = fmt.Fprintf(out,
				`{"run_id": "r%d", "task_id": "t%d", "source": "natural", `+
					`"gt_success": %t, "judge": "j%d", "verdict": %q}`+"\n",
				run, run/10, succeeded, judge, word)
		}
	})
}
