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
	// model is the name under which the predictions were evaluated, as the harness writes it in paths.
	model     string
	reports   map[string][]string
	summaries []*summary
	// contested names a file of outcomes that fits another group just as well.
	contested string
}

const predictions = "{preds.json,all_preds.jsonl,pred*.jsonl}"

var modelName = regexp.MustCompile(`"model_name_or_path":\s*"([^"]+)"`)

// assignOutcomes gives each report and summary to the group that it lies nearest to, or whose name it bears.
func assignOutcomes(t *importer.Tree, byDir map[string]*group) {
	groups := slices.Collect(maps.Values(byDir))
	files := t.Free()
	for _, g := range groups {
		g.reports = map[string][]string{}
		g.readModel(t)
		files = append(files, g.nearby(t)...)
	}
	slices.Sort(files)
	for _, name := range slices.Compact(files) {
		isReport, s := path.Base(name) == "report.json", readSummary(t, name)
		if !isReport && s == nil {
			continue
		}
		t.Take(name)
		if isReport && s == nil {
			t.Take(t.Glob(path.Dir(name), "{test_output.txt,eval.sh,run_instance.log,patch.diff}")...)
		}
		switch owners := owners(t, name, groups); {
		case len(owners) != 1:
			for _, g := range owners {
				g.contested = name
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
	files := t.Glob(g.dir, predictions)
	t.Take(files...)
	t.Take(t.Glob(g.dir, "*exit_statuses*.yaml")...)
	for _, name := range files {
		_ = t.Text(name, func(_ string, r io.Reader) error { // without a name, outcomes are matched by folder alone
			head, err := io.ReadAll(io.LimitReader(r, 1<<20))
			if match := modelName.FindSubmatch(head); match != nil && g.model == "" {
				g.model = strings.ReplaceAll(string(match[1]), "/", "__")
			}
			return err
		})
	}
}

// nearby lists the usual places of a group's outcomes, which may lie above the imported folder.
func (g *group) nearby(t *importer.Tree) []string {
	names := t.Glob(g.dir, "{*.json,results/results.json,*/report.json}")
	if t.Base(g.dir, 0) == "trajs" {
		names = append(names, t.Glob(path.Join(g.dir, ".."), "{results/results.json,logs/*/report.json}")...)
	}
	// Above the folder other groups cannot be seen, so a file there must bear this one's model.
	for dir, levels := g.dir, 0; levels < 3 && g.model != ""; levels++ {
		dir = path.Join(dir, "..")
		for _, name := range t.Glob(dir, "{*.json,logs/run_evaluation/*/*/*/report.json}") {
			if t.Base(name, 2) == g.model || strings.HasPrefix(path.Base(name), g.model+".") {
				names = append(names, name)
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, ".traj.json") })
}

// owners lists the groups that fit a file best.
func owners(t *importer.Tree, name string, groups []*group) (best []*group) {
	var bestFit []int
	folders := t.Folders(name)
	for _, g := range groups {
		if t.Base(name, 4) == "run_evaluation" && g.model != "" && t.Base(name, 2) != g.model {
			continue
		}
		switch fit := g.fit(t, folders); slices.Compare(fit, bestFit) {
		case 1:
			best, bestFit = []*group{g}, fit
		case 0:
			best = append(best, g)
		}
	}
	return best
}

// fit is how many folders a file shares with the group, then how much of the group's names the rest of its path spells.
func (g *group) fit(t *importer.Tree, file []string) []int {
	own := t.Folders(g.dir)
	shared := 0
	for shared < min(len(own), len(file)-1) && own[shared] == file[shared] {
		shared++
	}
	rest, spelt := strings.Join(file[shared:], "/"), 0
	for _, name := range append(own[shared:], g.model) {
		if spells(rest, name) {
			spelt += len(name)
		}
	}
	return []int{shared, spelt}
}

// spells reports whether name stands in text between separators, so that "run1" is not found in "run10".
func spells(text, name string) bool {
	separated := strings.NewReplacer("/", " ", ".", " ", "_", " ", "-", " ")
	return name != "" && strings.Contains(" "+separated.Replace(text)+" ", " "+separated.Replace(name)+" ")
}
