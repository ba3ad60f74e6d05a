// Package swebench reads the trajectories of SWE-agent and mini-swe-agent, and
// joins them to the outcomes that SWE-bench's harness writes elsewhere.
package swebench

import (
	"path"
	"strings"

	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/importer"
)

// Format is SWE-bench's.
var Format = importer.Format{Name: "swe-bench", Find: find}

func find(t *importer.Tree) (sources []importer.Source) {
	groups := map[string]*group{}
	for _, name := range t.Available() {
		instance, named := instanceOf(name)
		if !named && !t.IsForced(name) && !hasTrajectoryKeys(t.Shape(name)) {
			continue
		}
		dir := path.Dir(name)
		if t.BaseAbove(dir, 0) == instance {
			t.MarkRunFolder(dir)
			t.Take(t.Glob(dir, "{*.pred,*.log,*.config.yaml}")...)
			dir = path.Join(dir, "..")
		}
		if groups[dir] == nil {
			groups[dir] = &group{dir: dir}
		}
		g := groups[dir]
		t.Take(name)
		readRun := func(r *importer.Reader) error { return read(r, name, instance, g) }
		sources = append(sources, importer.Source{Name: name, Read: readRun})
	}
	if len(groups) > 0 {
		assignOutcomes(t, groups)
	}
	return sources
}

// hasTrajectoryKeys recognises a trajectory whose file was renamed. If it were read as a
// bare chat, its configuration and any API key in that would become a column.
func hasTrajectoryKeys(shape importer.Shape) bool {
	return shape.Has("trajectory_format") || shape.Has("trajectory", "history", "info") ||
		shape.Has("instance_id", "messages", "info")
}

func instanceOf(name string) (instance string, isTrajectory bool) {
	base := input.UnpackedName(path.Base(name))
	for _, end := range []string{".traj", ".traj.json"} {
		if instance, found := strings.CutSuffix(base, end); found {
			return instance, true
		}
	}
	return strings.TrimSuffix(base, path.Ext(base)), false
}
