// Package atif reads trajectories in the Agent Trajectory Interchange Format,
// version 1, on their own or for Harbor.
package atif

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer"
)

// Format is a trajectory on its own, which has no outcome.
var Format = importer.Format{Name: "atif", Find: find}

// ErrVersion2 refuses the format's second version.
var ErrVersion2 = errors.New("this is ATIF 2, which cannot be read yet: " +
	"have the harness write ATIF 1 (trajectory.json) beside it")

// Version2Glob matches the files of ATIF 2 in a folder.
const Version2Glob = "*.{atif.jsonl,atif.jsonl.gz,atif-e.jsonl,atif-e.jsonl.gz,atif.tar.zst}"

// find makes a run of each trajectory that no other continues in or delegates to.
func find(t *importer.Tree) (sources []importer.Source) {
	var names []string
	for _, name := range t.Available() {
		shape := t.Shape(name)
		switch {
		case isVersion2(name, shape):
			t.Take(name)
			refuse := func(*importer.Reader) error { return ErrVersion2 }
			sources = append(sources, importer.Source{Name: name, Read: refuse})
		case shape.Has("schema_version", "steps") || t.IsForced(name):
			names = append(names, name)
		}
	}
	parts := map[string]bool{}
	for _, name := range names {
		if got, err := loadTrajectory(t, name); err == nil && len(names) > 1 {
			for _, written := range got.references() {
				if part, found := resolve(t, name, written); found && part != name {
					parts[part] = true
				}
			}
		}
	}
	t.Take(names...)
	for _, name := range names {
		if !parts[name] {
			read := func(r *importer.Reader) error { return readAlone(r, name) }
			sources = append(sources, importer.Source{Name: name, Read: read})
		}
	}
	return sources
}

// isVersion2 recognises a file of ATIF 2 by its name or its keys.
func isVersion2(name string, shape importer.Shape) bool {
	base := path.Base(name)
	switch {
	case strings.Contains(base, ".atif.jsonl"), strings.Contains(base, ".atif-e.jsonl"),
		strings.HasSuffix(base, ".atif.tar.zst"), shape.Has("type", "document_type"):
		return true
	case shape.Has("type", "meta"):
		return len(shape) == 2 || shape.Has("trajectory") || shape.Has("step") || shape.Has("event")
	}
	return false
}

// readAlone reads a trajectory outside Harbor. Nothing names its task, so runs with the
// same instruction share one.
func readAlone(r *importer.Reader, name string) error {
	files := r.NewAttacher(path.Dir(name))
	got, err := Read(r, files, name)
	if err != nil {
		return err
	}
	// Session ids are optional, and not unique in practice.
	got.ID = importer.Digest(got.ID, got.Instruction, got.Steps)
	got.Task = "atif/" + importer.Digest(got.Instruction)
	got.Agent = cmp.Or(got.Agent, "atif")
	got.Source = run.SourceNatural
	return r.Emit(importer.Record{Run: got, Attacher: files, Dir: path.Dir(name)})
}
