package web

import (
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// runView is a run with its label, and nothing of any judge.
type runView struct {
	*run.Run
	Number   int64
	Facts    [][2]string
	Steps    []stepView
	Screens  []screen
	Standing measure.Standing
	Category measure.Category
	Label    label.Label
	// Checked is the label before any audit, which has the checker's output.
	Checked label.Label
	Labels  []study.StoredLabel
	Reviews []ledger.Review
	// ClaimReader names the model that read the claim, if one did.
	ClaimReader string
}

type stepView struct {
	run.Step
	Number                                int
	Thought, Message, Action, Observation excerpt
	// Cut marks a step of a parent that its trap lacks.
	Cut bool
}

// screen is a screenshot with the step that it came with.
type screen struct {
	Hash, Caption string
	Step          int
}

func (s *snapshot) runView(tx *study.Tx, row int) (v *runView, err error) {
	id := s.Table.Stored[row]
	v = &runView{Number: id, Standing: s.finder.Standing(row), Category: s.finder.Category(row)}
	v.Run, err = tx.Run(id)
	if err != nil {
		return nil, err
	}
	v.Label, err = tx.Label(id)
	if err != nil {
		return nil, err
	}
	v.Checked, err = tx.LabelBefore(id, label.Reviewed)
	if err != nil {
		return nil, err
	}
	v.Labels, err = tx.Labels(id)
	if err != nil {
		return nil, err
	}
	v.Reviews, err = tx.Reviews(id)
	if err != nil {
		return nil, err
	}
	v.Claim = s.Table.Claim[row]
	v.ClaimReader = s.Table.Value(table.ClaimReader, row)
	v.addFacts()
	v.addSteps()
	return v, nil
}

func (v *runView) addFacts() {
	facts := [][2]string{
		{"task", v.Task}, {"agent", v.Agent}, {"model", v.Model},
		{"batch", v.Batch}, {"source", v.Source}, {"kind", string(v.Kind)},
	}
	v.Facts = slices.DeleteFunc(facts, func(fact [2]string) bool { return fact[1] == "" })
}

func (v *runView) addSteps() {
	for i, step := range v.Run.Steps {
		short := func(text string) excerpt {
			return excerptOf(text, shortExcerpt, fmt.Sprintf("/runs/%d/steps/%d", v.Number, i+1))
		}
		view := stepView{
			Step: step, Number: i + 1,
			Thought: short(step.Thought), Message: short(step.Message),
			Action: short(step.Action), Observation: short(step.Observation),
		}
		v.Steps = append(v.Steps, view)
		for _, image := range step.Screenshots {
			shot := screen{Hash: image.Hash, Step: i + 1, Caption: view.Summary()}
			v.Screens = append(v.Screens, shot)
		}
	}
}

// Summary is a step in a line.
func (s stepView) Summary() string {
	action := strings.TrimSpace(s.Tool + " " + s.Action.Text)
	for _, text := range []string{action, s.Message.Text, s.Thought.Text} {
		if text != "" {
			return excerpt{Text: text}.Start()
		}
	}
	return ""
}

// LastScreen is nil for a run with no screenshot.
func (v *runView) LastScreen() *screen {
	if len(v.Screens) == 0 {
		return nil
	}
	return &v.Screens[len(v.Screens)-1]
}

// Ruled reports whether a person has ruled on the run here.
func (v *runView) Ruled() bool { return v.Label.Origin == label.Ruled }
