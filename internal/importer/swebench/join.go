package swebench

import (
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/importer"
)

// group is the trajectories of one model's run, which share a folder. Every
// model has the same instance ids, so an outcome must first be matched to its group.
type group struct {
	dir string
	// model is the name under which the predictions were evaluated, as the
	// harness writes it in paths.
	model     string
	reports   map[string][]string
	summaries []*summary
	// ambiguousFile names a file of outcomes that fits another group just as well.
	ambiguousFile string
}

const predictionsGlob = "{preds.json,all_preds.jsonl,pred*.jsonl}"

// evaluationGlob matches what the harness writes beside a report.
const evaluationGlob = "{test_output.txt,eval.sh,run_instance.log,patch.diff}"

var modelName = regexp.MustCompile(`"model_name_or_path":\s*"([^"]+)"`)

// assignOutcomes gives each report and summary to the nearest group, or among equally near
// ones to the group that its path names.
func assignOutcomes(t *importer.Tree, byDir map[string]*group) {
	groups := slices.Collect(maps.Values(byDir))
	files := t.Available()
	for _, g := range groups {
		g.reports = map[string][]string{}
		g.readModel(t)
		files = append(files, g.nearbyOutcomes(t)...)
	}
	slices.Sort(files)
	for _, name := range slices.Compact(files) {
		isReport, s := path.Base(name) == "report.json", readSummary(t, name)
		if !isReport && s == nil {
			continue
		}
		t.Take(name)
		if isReport && s == nil {
			t.Take(t.Glob(path.Dir(name), evaluationGlob)...)
		}
		switch owners := closestGroups(t, name, groups); {
		case len(owners) != 1:
			for _, g := range owners {
				g.ambiguousFile = name
			}
		case s != nil:
			owners[0].summaries = append(owners[0].summaries, s)
		default:
			for _, instance := range reportedInstances(t, name) {
				owners[0].reports[instance] = append(owners[0].reports[instance], name)
			}
		}
	}
}

func (g *group) readModel(t *importer.Tree) {
	files := t.Glob(g.dir, predictionsGlob)
	t.Take(files...)
	t.Take(t.Glob(g.dir, "*exit_statuses*.yaml")...)
	for _, name := range files {
		// Without a name, outcomes are matched by folder alone.
		_ = t.ReadText(name, func(_ string, r io.Reader) error {
			head, err := io.ReadAll(io.LimitReader(r, 1<<20))
			if match := modelName.FindSubmatch(head); match != nil && g.model == "" {
				g.model = strings.ReplaceAll(string(match[1]), "/", "__")
			}
			return err
		})
	}
}

// nearbyOutcomes lists the usual places of a group's outcomes, which may lie
// above the imported folder.
func (g *group) nearbyOutcomes(t *importer.Tree) []string {
	names := t.Glob(g.dir, "{*.json,results/results.json,*/report.json}")
	if t.BaseAbove(g.dir, 0) == "trajs" {
		above := path.Join(g.dir, "..")
		names = append(names, t.Glob(above, "{results/results.json,logs/*/report.json}")...)
	}
	// Other groups are not visible above the folder, so a file there must name this
	// group's model.
	for dir, levels := g.dir, 0; levels < 3 && g.model != ""; levels++ {
		dir = path.Join(dir, "..")
		for _, name := range t.Glob(dir, "{*.json,logs/run_evaluation/*/*/*/report.json}") {
			if t.BaseAbove(name, 2) == g.model || strings.HasPrefix(path.Base(name), g.model+".") {
				names = append(names, name)
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return strings.HasSuffix(name, ".traj.json")
	})
}

// closestGroups lists the groups that fit a file best.
func closestGroups(t *importer.Tree, name string, groups []*group) (best []*group) {
	var bestFit []int
	folders := t.PathParts(name)
	for _, g := range groups {
		if t.BaseAbove(name, 4) == "run_evaluation" && g.model != "" &&
			t.BaseAbove(name, 2) != g.model {
			continue
		}
		switch fit := g.closeness(t, folders); slices.Compare(fit, bestFit) {
		case 1:
			best, bestFit = []*group{g}, fit
		case 0:
			best = append(best, g)
		}
	}
	return best
}

// closeness ranks how well a file fits the group: first by the folders that they share,
// then by how much of the group's names occurs in the rest of the file's path.
func (g *group) closeness(t *importer.Tree, file []string) []int {
	own := t.PathParts(g.dir)
	shared := 0
	for shared < min(len(own), len(file)-1) && own[shared] == file[shared] {
		shared++
	}
	rest, spelt := strings.Join(file[shared:], "/"), 0
	for _, name := range append(own[shared:], g.model) {
		if containsWords(rest, name) {
			spelt += len(name)
		}
	}
	return []int{shared, spelt}
}

// containsWords reports whether name occurs in text between separators, so that "run1" is
// not found in "run10".
func containsWords(text, name string) bool {
	separated := strings.NewReplacer("/", " ", ".", " ", "_", " ", "-", " ")
	return name != "" &&
		strings.Contains(" "+separated.Replace(text)+" ", " "+separated.Replace(name)+" ")
}
