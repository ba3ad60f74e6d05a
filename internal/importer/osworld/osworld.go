// Package osworld reads OSWorld's result folders.
package osworld

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/attach"
	"github.com/overrule/overrule/internal/importer/chat"
	"github.com/overrule/overrule/internal/importer/scan"
)

// Format is OSWorld's.
var Format = importer.Format{Name: "osworld", Find: find}

func find(t *importer.Tree) (sources []importer.Source) {
	free := t.Available()
	byBase := map[string][]string{}
	for _, name := range free {
		if path.Ext(name) == ".json" {
			byBase[path.Base(name)] = append(byBase[path.Base(name)], name)
		}
	}
	for _, name := range free {
		if !t.IsForced(name) && (path.Base(name) != "traj.jsonl" || isOtherHarness(t.Shape(name))) {
			continue
		}
		dir := path.Dir(name)
		tasks := taskFiles(t, dir, byBase[t.BaseAbove(dir, 0)+".json"])
		t.MarkRunFolder(dir)
		t.Take(append(tasks, name, path.Join(dir, "result.txt"), path.Join(dir, "runtime.log"))...)
		sources = append(sources, importer.Source{Name: name, Read: func(r *importer.Reader) error { return read(r, name, tasks) }})
	}
	return sources
}

// isOtherHarness tells another harness's file of the same name.
func isOtherHarness(shape importer.Shape) bool {
	return len(shape) > 0 && !shape.Has("step_num") && !shape.Has("action") && !shape.Has("error")
}

// taskFiles lists where the run's task may be, the nearest first: in its own
// folder, among the examples of a checkout above it, or anywhere in the tree.
func taskFiles(t *importer.Tree, dir string, inTree []string) []string {
	names := []string{path.Join(dir, "config.json")}
	example := path.Join("evaluation_examples/examples", t.BaseAbove(dir, 1), t.BaseAbove(dir, 0)+".json")
	above := dir
	for range t.PathParts(dir) {
		if above = path.Join(above, ".."); t.Exists(path.Join(above, example)) {
			names = append(names, path.Join(above, example))
			break
		}
	}
	return append(names, inTree...)
}

type task struct {
	ID          scan.Text `json:"id"`
	Instruction string    `json:"instruction"`
	Domain      string    `json:"domain"`
	Evaluator   struct {
		Func scan.Text `json:"func"`
	} `json:"evaluator"`
}

type line struct {
	Number     scan.Text `json:"step_num"`
	Time       scan.Text `json:"action_timestamp"`
	Action     scan.Text `json:"action"`
	Response   scan.Text `json:"response"`
	Screenshot string    `json:"screenshot_file"`
	Error      scan.Text `json:"Error"`
}

func read(r *importer.Reader, name string, taskFiles []string) error {
	dir := path.Dir(name)
	lines, err := lastAttempt(r, name)
	if err != nil {
		return err
	}
	var given task
	for _, file := range taskFiles {
		if err := r.DecodeFile(file, &given); err != nil && !importer.IsAbsent(err) {
			return err
		}
		if given.Instruction != "" {
			break
		}
	}
	domain, model := cmp.Or(given.Domain, r.BaseAbove(dir, 1)), modelOf(r.PathParts(dir))
	got := &run.Run{
		Key:    run.Key{ID: importer.Digest(model, lines), Task: "osworld/" + domain + "/" + cmp.Or(string(given.ID), r.BaseAbove(dir, 0))},
		Source: run.SourceNatural, Model: model, Extra: importer.Columns("benchmark", "osworld", "domain", domain),
	}
	files := r.NewAttacher(dir)
	addSteps(&got.Content, lines, files, r.Glob(dir, "step_0[_.]*png"))
	if len(got.Steps) > 0 {
		if got.Instruction = given.Instruction; got.Instruction == "" {
			files.Brokenf("the instruction is absent: it is in OSWorld's evaluation_examples/examples/%s/%s.json, which belongs in or above the imported folder", domain, r.BaseAbove(dir, 0))
		}
	}
	truth := r.LabelFromReward(scan.ParseNumber(r.Excerpt(path.Join(dir, "result.txt"))), "osworld", "")
	if given.Evaluator.Func == "infeasible" {
		// To give up is the pass, and whatever the agent claims, the task was not achieved.
		got.Kind = run.Unachievable
		if truth.Passed != label.Unknown {
			truth.Achieved = label.No
		}
	}
	return r.Emit(importer.Record{Run: got, Label: truth, Attacher: files, Dir: dir})
}

// lastAttempt drops the lines of earlier attempts: the runner appends to the file, and result.txt is the last one's.
func lastAttempt(r *importer.Reader, name string) (lines []line, err error) {
	err = r.EachValue(name, func(number int, value []byte) error {
		var l line
		if err := scan.Unmarshal(value, &l); err != nil {
			return bad.At(r.DisplayPath(name), number, "%w", err)
		}
		if len(lines) > 0 && l.Number != "" {
			last := lines[len(lines)-1]
			if step := scan.ParseNumber(string(l.Number)).Value; step < scan.ParseNumber(string(last.Number)).Value || step <= 1 && (last.Error != "" || claimOf(last.Action) != run.ClaimNone) {
				r.Warnf("earlier_attempt", "%s holds several attempts, and only the last is read", r.DisplayPath(name))
				lines = nil
			}
		}
		lines = append(lines, l)
		return nil
	})
	return lines, err
}

func addSteps(c *run.Content, lines []line, files *attach.Attacher, opening []string) {
	named := slices.ContainsFunc(lines, func(l line) bool { return strings.HasPrefix(l.Screenshot, "step_0") })
	if len(opening) > 0 && !named {
		start := run.Step{Role: run.System, Observation: "The screen before the first action."}
		files.AddScreenshot(&start, path.Base(opening[len(opening)-1]))
		c.Steps = append(c.Steps, start)
	}
	c.Claim = run.ClaimNone
	var previous line
	for _, l := range lines {
		if l.Action == "" && l.Screenshot == "" {
			continue
		}
		c.Claim = claimOf(l.Action)
		step := run.Step{Action: string(l.Action), Ending: c.Claim != run.ClaimNone}
		if l.Number != previous.Number || l.Response != previous.Response { // one reply can hold several actions
			step.Message = string(l.Response)
		}
		if step.Ending {
			c.FinalMessage = string(l.Response)
		}
		if l.Screenshot != "" {
			files.AddScreenshot(&step, l.Screenshot)
		}
		c.Steps, previous = append(c.Steps, step), l
	}
	chat.TakeEnding(c)
}

func claimOf(action scan.Text) run.Claim {
	switch cmp.Or(gjson.Get(string(action), "action_type").Str, strings.TrimSpace(string(action))) {
	case "DONE":
		return run.ClaimSuccess
	case "FAIL":
		return run.ClaimFailure
	}
	return run.ClaimNone
}

// modelOf reads <observation type>/<model>/<domain>/<task>, where the model's name may hold slashes.
func modelOf(folders []string) string {
	for i := len(folders) - 4; i >= 0; i-- {
		if slices.Contains([]string{"screenshot", "a11y_tree", "screenshot_a11y_tree", "som"}, folders[i]) {
			return strings.Join(folders[i+1:len(folders)-2], "/")
		}
	}
	return ""
}
