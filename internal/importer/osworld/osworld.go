// Package osworld reads OSWorld's result folders.
package osworld

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer"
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
		readRun := func(r *importer.Reader) error { return read(r, name, tasks) }
		sources = append(sources, importer.Source{Name: name, Read: readRun})
	}
	return sources
}

// isOtherHarness reports whether a traj.jsonl has none of OSWorld's keys.
func isOtherHarness(shape importer.Shape) bool {
	return len(shape) > 0 && !shape.Has("step_num") && !shape.Has("action") && !shape.Has("error")
}

// taskFiles lists where the run's task may be, the nearest first: in its own
// folder, among the examples of a checkout above it, or anywhere in the tree.
func taskFiles(t *importer.Tree, dir string, inTree []string) []string {
	names := []string{path.Join(dir, "config.json")}
	example := path.Join(
		"evaluation_examples/examples", t.BaseAbove(dir, 1), t.BaseAbove(dir, 0)+".json")
	above := dir
	for range t.PathParts(dir) {
		above = path.Join(above, "..")
		if t.Exists(path.Join(above, example)) {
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
		Key: run.Key{
			ID:   importer.Digest(model, lines),
			Task: "osworld/" + domain + "/" + cmp.Or(string(given.ID), r.BaseAbove(dir, 0)),
		},
		Source: run.SourceNatural,
		Model:  model,
		Extra:  importer.Columns("benchmark", "osworld", "domain", domain),
	}
	files := r.NewAttacher(dir)
	addSteps(&got.Content, lines, files, r.Glob(dir, "step_0[_.]*png"))
	if len(got.Steps) > 0 {
		got.Instruction = given.Instruction
		if got.Instruction == "" {
			files.Brokenf("the instruction is absent: "+
				"it is in OSWorld's evaluation_examples/examples/%s/%s.json, "+
				"which belongs in or above the imported folder", domain, r.BaseAbove(dir, 0))
		}
	}
	reward := scan.ParseNumber(r.Excerpt(path.Join(dir, "result.txt")))
	truth := r.LabelFromReward(reward, "osworld", "")
	if given.Evaluator.Func == "infeasible" {
		// Here the agent passes by giving up, and the task is not achieved whatever it
		// claims.
		got.Kind = run.Unachievable
		if truth.Passed != label.Unknown {
			truth.Achieved = label.No
		}
	}
	return r.Emit(importer.Record{Run: got, Label: truth, Attacher: files, Dir: dir})
}

// modelOf reads <observation type>/<model>/<domain>/<task>, where the model's
// name may hold slashes.
func modelOf(folders []string) string {
	observationTypes := []string{"screenshot", "a11y_tree", "screenshot_a11y_tree", "som"}
	for i := len(folders) - 4; i >= 0; i-- {
		if slices.Contains(observationTypes, folders[i]) {
			return strings.Join(folders[i+1:len(folders)-2], "/")
		}
	}
	return ""
}
