// Package harbor reads the trials of Harbor jobs, such as Terminal-Bench's.
package harbor

import (
	"path"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/importer"
)

// Format is Harbor's.
var Format = importer.Format{Name: "harbor", Find: find}

// ownFiles are the files of a trial and its job that are never attached: they reveal the
// outcome, may hold an API key, or become the steps.
var ownFiles = []string{
	"result.json", "config.json", "lock.json", "exception.txt", "trial.log",
	"analysis.json", "analysis.md", "verifier", "user-agent",
	"artifacts/manifest.json", "agent/sessions", "agent/trajectory.json",
	"../result.json", "../config.json", "../lock.json", "../job.log",
	"../analysis.json", "../analysis.md",
}

// ownStepFiles matches the same files in each step of a trial of several steps.
const ownStepFiles = "steps/*/" +
	"{verifier/**,agent/trajectory*.json,agent/sessions/**,artifacts/manifest.json}"

func find(t *importer.Tree) (sources []importer.Source) {
	var trials []string
	for _, name := range t.Available() {
		if dir, found := trialOf(t, name); found {
			trials = append(trials, dir)
		}
	}
	slices.Sort(trials)
	known := map[string]bool{}
	for _, dir := range slices.Compact(trials) {
		if isInside(known, dir) { // a step of a trial, or something that an agent left behind
			continue
		}
		known[dir] = true
		t.MarkRunFolder(dir)
		for _, own := range ownFiles {
			t.Take(t.Join(dir, own))
		}
		t.Take(t.Glob(dir, "agent/trajectory.*.json")...)
		t.Take(t.Glob(dir, ownStepFiles)...)
		read := func(r *importer.Reader) error { return readTrial(r, dir) }
		sources = append(sources, importer.Source{Name: dir, Read: read})
	}
	return sources
}

// isInside reports whether name lies below one of dirs.
func isInside(dirs map[string]bool, name string) bool {
	for name != "." && !strings.HasPrefix(name, "..") {
		name = path.Dir(name)
		if dirs[name] {
			return true
		}
	}
	return false
}

// trialOf returns the folder of the trial that a file belongs to, if the file is one by
// which trials are recognised. A trial that was interrupted has no result.json.
func trialOf(t *importer.Tree, name string) (dir string, found bool) {
	switch base, parent := path.Base(name), t.BaseAbove(name, 1); {
	case base == "result.json":
		return path.Dir(name), t.Shape(name).Has("trial_name")
	case base == "trajectory.json" && parent == "agent",
		(base == "reward.txt" || base == "reward.json") && parent == "verifier":
		dir = path.Join(path.Dir(name), "..")
		if t.BaseAbove(dir, 1) == "steps" && t.Exists(path.Join(dir, "../../config.json")) {
			dir = path.Join(dir, "../..")
		}
		has := func(own string) bool { return t.Exists(path.Join(dir, own)) }
		return dir, has("result.json") || has("config.json") || has("verifier")
	}
	return "", false
}
