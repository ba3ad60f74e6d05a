package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
)

type counts struct {
	TP int `json:"tp"`
	FP int `json:"fp"`
	TN int `json:"tn"`
	FN int `json:"fn"`
}

func (c *counts) add(succeeded, passed bool) {
	switch {
	case succeeded && passed:
		c.TP++
	case succeeded:
		c.FN++
	case passed:
		c.FP++
	default:
		c.TN++
	}
}

// writeTable writes made-up rows as Python's json module spaces them, and
// returns each judge's counts. Tasks come in no order, which is the slow case.
func writeTable(path string, rows int) (map[string]counts, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	var vlm, rm counts
	for row := range rows {
		succeeded, source, word, thousandths := random.Float64() < 0.45, "natural", "FAIL", random.IntN(600)
		if succeeded {
			thousandths += 400
		} else if random.Float64() < 0.3 {
			source = "truncated"
		}
		passed := succeeded == (random.Float64() < 0.85)
		if passed {
			word = "SUCCESS"
		}
		vlm.add(succeeded, passed)
		rm.add(succeeded, thousandths >= 500)
		// A failure to write shows at Flush.
		_, _ = fmt.Fprintf(out,
			`{"run_id": "r%d", "task_id": "t%d", "source": %q, "gt_success": %t, `+
				`"vlm_verdict": %q, "rm_score": 0.%03d}`+"\n",
			row, random.IntN(rows/10), source, succeeded, word, thousandths)
	}
	return map[string]counts{"vlm": vlm, "rm": rm}, errors.Join(out.Flush(), file.Close())
}
