package practice

import (
	"bytes"
	"context"
	_ "embed"

	"github.com/klauspost/compress/zstd"

	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer/native"
	"github.com/overrule/overrule/internal/study"
)

//go:generate go run ./remake recorded.jsonl.zst

// recorded is "overrule export runs" of the scripted agents' runs and their traps.
// Run go generate, which needs Chromium, after a change to the application, its tasks or the scripts.
//
//go:embed recorded.jsonl.zst
var recorded []byte

// Example is a shipped run whose agent believed a save that stored nothing.
var Example = run.Key{Batch: "demo", Agent: "timid", Task: "billing-vat", ID: "billing-vat.timid.1"}

// AddRecorded puts the shipped runs and their labels into a study.
func AddRecorded(ctx context.Context, s *study.Study) error {
	lines, err := zstd.NewReader(bytes.NewReader(recorded))
	if err != nil {
		return err
	}
	defer lines.Close()
	return s.Update(ctx, func(tx *study.Tx) error {
		return input.Lines("the shipped runs", lines, func(_ int, line []byte) error {
			r, truth, err := native.Decode(line, tx.Blobs(), nil)
			if err != nil {
				return err
			}
			id, _, err := tx.AddRun(r)
			if err == nil {
				_, err = tx.AddLabel(id, truth)
			}
			return err
		})
	})
}
