package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/measure"
)

// A fresh checkout has plan.json and a new store, in which no plan was registered. The file
// still fixes what is measured. When it was written, only its history in git can show.

// maxPlanBytes is far more than the plan of a thousand judges.
const maxPlanBytes = 16 << 20

// readPlanFile returns nil if there is no file.
func (w *Workspace) readPlanFile() (*heldPlan, error) {
	path := filepath.Join(w.Dir, planFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p := &heldPlan{}
	// An unknown key may be a gate with a slip in its name.
	err = json.UnmarshalRead(io.LimitReader(input.Text(file), maxPlanBytes), &p.Plan,
		json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = p.Validate()
	}
	if err != nil {
		return nil, bad.At(path, 0, "this is not a plan as \"overrule plan\" writes it: %w", err)
	}
	return p, nil
}

// encodePlan gives the text of a plan's file, which its hash is of.
func encodePlan(p *measure.Plan) ([]byte, error) {
	document, err := json.Marshal(p,
		json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return append(document, '\n'), err
}

// holdToPlanFile is holdToPlan for a plan that the study did not register.
func holdToPlanFile(p *measure.Plan, m measure.Measured) (*measure.Adherence, error) {
	// A checkout may have changed the line endings, and the hash is to be the one that plan printed.
	document, err := encodePlan(p)
	return &measure.Adherence{
		File: planFile, Hash: blob.Hash(document),
		Departures: p.Departures(nil, m), OtherJudges: p.OtherJudges(m.Table),
	}, err
}

// checkPlannedSeed refuses a study whose split is not the one that the plan chose a half of.
func (w *Workspace) checkPlannedSeed(p *heldPlan) error {
	if p.Runs.Split == "" || p.Runs.SplitSeed == w.study.Seed {
		return nil
	}
	return bad.At(filepath.Join(w.Dir, planFile), 0, "the plan is for the %s tasks under the seed "+
		"%d, and this study has the seed %d: make it with \"overrule init --seed %[2]d\"",
		p.Runs.Split, p.Runs.SplitSeed, w.study.Seed)
}
