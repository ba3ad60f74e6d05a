package web

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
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
	id := s.table.Stored[row]
	v = &runView{Number: id, Standing: s.finder.Standing(row), Category: s.finder.Category(row)}
	if v.Run, err = tx.Run(id); err != nil {
		return nil, err
	}
	if v.Label, err = tx.Label(id); err != nil {
		return nil, err
	}
	if v.Checked, err = tx.LabelBefore(id, label.Reviewed); err != nil {
		return nil, err
	}
	if v.Labels, err = tx.Labels(id); err != nil {
		return nil, err
	}
	if v.Reviews, err = tx.Reviews(id); err != nil {
		return nil, err
	}
	v.Claim, v.ClaimReader = s.table.Claim[row], s.table.Value(table.ClaimReader, row)
	v.addFacts()
	v.addSteps()
	return v, nil
}

func (v *runView) addFacts() {
	facts := [][2]string{{"task", v.Task}, {"agent", v.Agent}, {"model", v.Model}, {"batch", v.Batch}, {"source", v.Source}, {"kind", string(v.Kind)}}
	v.Facts = slices.DeleteFunc(facts, func(fact [2]string) bool { return fact[1] == "" })
}

func (v *runView) addSteps() {
	for i, step := range v.Run.Steps {
		short := func(text string) excerpt {
			return excerptOf(text, shortExcerpt, fmt.Sprintf("/runs/%d/steps/%d", v.Number, i+1))
		}
		view := stepView{Step: step, Number: i + 1, Thought: short(step.Thought), Message: short(step.Message), Action: short(step.Action), Observation: short(step.Observation)}
		v.Steps = append(v.Steps, view)
		for _, image := range step.Screenshots {
			v.Screens = append(v.Screens, screen{Hash: image.Hash, Step: i + 1, Caption: view.Summary()})
		}
	}
}

// Summary is a step in a line.
func (s stepView) Summary() string {
	for _, text := range []string{strings.TrimSpace(s.Tool + " " + s.Action.Text), s.Message.Text, s.Thought.Text} {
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

// locate finds the run of a URL among all runs.
func (v *Viewer) locate(r *http.Request) (s *snapshot, row int, err error) {
	id, err := strconv.ParseInt(r.PathValue("run"), 10, 64)
	if err != nil {
		return nil, 0, errNotFound
	}
	if s, err = v.snapshots.recent(r.Context(), Scope{Whole: true}); err != nil {
		return nil, 0, err
	}
	row, found := s.row(id)
	if !found {
		return nil, 0, errNotFound
	}
	return s, row, nil
}

type runPage struct {
	Frame  frame
	Run    *runView
	Extra  [][2]string
	Judges []judgeView
	// Pair is a parent and its trap, if the run is either.
	Pair []pairSide
}

// pairSide is one of a parent and its trap.
type pairSide struct {
	*runView
	Role     string
	Verdicts []namedMark
}

type namedMark struct {
	mark
	Judge string
}

func (v *Viewer) run(w http.ResponseWriter, r *http.Request) error {
	s, row, err := v.locate(r)
	if err != nil {
		return err
	}
	p := runPage{Frame: frameOf(r, s, Scope{Whole: true}, "runs", "Run "+s.table.ID.At(row))}
	if err := v.study.View(r.Context(), func(tx *study.Tx) (err error) {
		if p.Run, err = s.runView(tx, row); err != nil {
			return err
		}
		if p.Judges, err = s.judgeViews(tx, row); err != nil {
			return err
		}
		p.Pair, err = s.pair(tx, row)
		return err
	}); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(p.Run.Extra)) {
		p.Extra = append(p.Extra, [2]string{name, p.Run.Extra[name]})
	}
	return render(w, http.StatusOK, "run.html", p)
}

// pair sets a trap beside its parent, or a parent beside its first trap.
func (s *snapshot) pair(tx *study.Tx, row int) ([]pairSide, error) {
	parent, trap := row, slices.Index(s.table.Parent, int32(row))
	if s.table.Parent != nil && s.table.Parent[row] >= 0 {
		parent, trap = int(s.table.Parent[row]), row
	}
	if trap < 0 {
		return nil, nil
	}
	sides := []pairSide{{Role: "The whole run"}, {Role: "The trap"}}
	for i, row := range []int{parent, trap} {
		var err error
		if sides[i].runView, err = s.runView(tx, row); err != nil {
			return nil, err
		}
		for _, j := range s.judges() {
			sides[i].Verdicts = append(sides[i].Verdicts, namedMark{s.markOf(j, row), s.names.Short(j.Name.String())})
		}
	}
	whole, cut := sides[0].Steps, false
	for i := range whole {
		cut = cut || i >= len(sides[1].Steps) || whole[i].Summary() != sides[1].Steps[i].Summary()
		whole[i].Cut = cut && !whole[i].Ending
	}
	return sides, nil
}

// stepText serves all of a step that was too long for the run's page.
func (v *Viewer) stepText(w http.ResponseWriter, r *http.Request) error {
	s, row, err := v.locate(r)
	if err != nil {
		return err
	}
	stored, err := v.study.Run(r.Context(), s.table.Stored[row])
	if err != nil {
		return err
	}
	number, err := strconv.Atoi(r.PathValue("step"))
	if err != nil || number < 1 || number > len(stored.Steps) {
		return errNotFound
	}
	step := stored.Steps[number-1]
	var text []byte
	for _, part := range [][2]string{{"thought", step.Thought}, {"message", step.Message}, {"tool", step.Tool}, {"action", step.Action}, {"observation", step.Observation}} {
		if part[1] != "" {
			text = fmt.Appendf(text, "[%s]\n%s\n\n", part[0], lines(part[1]))
		}
	}
	serveStored(w, text)
	return nil
}
