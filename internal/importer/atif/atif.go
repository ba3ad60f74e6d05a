// Package atif reads trajectories in the Agent Trajectory Interchange Format,
// version 1, on their own or for Harbor.
package atif

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/chat"
	"github.com/overrule/overrule/internal/importer/scan"
)

// Format is a trajectory on its own, which has no outcome.
var Format = importer.Format{Name: "atif", Find: find}

// ErrVersion2 refuses the format's second version.
var ErrVersion2 = errors.New("this is ATIF 2, which cannot be read yet: have the harness write ATIF 1 (trajectory.json) beside it")

// Version2Glob matches the files of ATIF 2 in a folder.
const Version2Glob = "*.{atif.jsonl,atif.jsonl.gz,atif-e.jsonl,atif-e.jsonl.gz,atif.tar.zst}"

type trajectory struct {
	Version      string    `json:"schema_version"`
	SessionID    scan.Text `json:"session_id"`
	TrajectoryID scan.Text `json:"trajectory_id"`
	Agent        struct {
		Name  string `json:"name"`
		Model string `json:"model_name"`
		Extra struct {
			Continuation scan.Number `json:"continuation_index"`
		} `json:"extra"`
	} `json:"agent"`
	Steps     []step        `json:"steps"`
	Continued string        `json:"continued_trajectory_ref"`
	Subagents []*trajectory `json:"subagent_trajectories"`
	Totals    struct {
		Prompt     scan.Number `json:"total_prompt_tokens"`
		Cached     scan.Number `json:"total_cached_tokens"`
		Completion scan.Number `json:"total_completion_tokens"`
		Cost       scan.Number `json:"total_cost_usd"`
	} `json:"final_metrics"`
}

type step struct {
	Source    string       `json:"source"`
	Model     string       `json:"model_name"`
	Message   chat.Content `json:"message"`
	Reasoning scan.Text    `json:"reasoning_content"`
	Copied    bool         `json:"is_copied_context"`
	Calls     []toolCall   `json:"tool_calls"`
	Observed  struct {
		Results []result `json:"results"`
	} `json:"observation"`
	Metrics struct {
		Prompt     scan.Number `json:"prompt_tokens"`
		Cached     scan.Number `json:"cached_tokens"`
		Completion scan.Number `json:"completion_tokens"`
		Cost       scan.Number `json:"cost_usd"`
	} `json:"metrics"`
	Extra struct {
		CallID scan.Text `json:"tool_call_id"`
	} `json:"extra"`
}

type toolCall struct {
	ID        scan.Text `json:"tool_call_id"`
	Name      string    `json:"function_name"`
	Arguments scan.Text `json:"arguments"`
}

type result struct {
	CallID    scan.Text    `json:"source_call_id"`
	Content   chat.Content `json:"content"`
	Subagents []reference  `json:"subagent_trajectory_ref"`
}

type reference struct {
	TrajectoryID scan.Text `json:"trajectory_id"`
	Path         string    `json:"trajectory_path"`
}

func loadTrajectory(t *importer.Tree, name string) (*trajectory, error) {
	var got trajectory
	err := t.DecodeFile(name, &got)
	switch {
	case strings.HasPrefix(got.Version, "ATIF-v2"):
		return nil, bad.At(t.DisplayPath(name), 0, "%w", ErrVersion2)
	case err == nil && got.Steps == nil:
		return nil, bad.At(t.DisplayPath(name), 0, "this is no ATIF trajectory: it has no steps")
	}
	return &got, err
}

// resolve finds a file that another names, within the tree. Files that were
// renamed together, as from trajectory.json to task1.trajectory.json, still find each other.
func resolve(t *importer.Tree, from, written string) (string, bool) {
	dir := path.Dir(from)
	candidates := []string{path.Join(dir, written), path.Join(dir, path.Base(written))}
	if prefix, _, renamed := strings.Cut(path.Base(from), "trajectory."); renamed && prefix != "" {
		candidates = append([]string{path.Join(dir, prefix+written)}, candidates...)
	}
	for _, name := range candidates {
		if written != "" && (path.Dir(name) == dir || !strings.HasPrefix(name, "..")) && t.Exists(name) {
			return name, true
		}
	}
	return "", false
}

// find makes a run of each trajectory that no other continues in or delegates to.
func find(t *importer.Tree) (sources []importer.Source) {
	var names []string
	for _, name := range t.Available() {
		shape := t.Shape(name)
		switch {
		case isVersion2(name, shape):
			t.Take(name)
			sources = append(sources, importer.Source{Name: name, Read: func(*importer.Reader) error { return ErrVersion2 }})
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
			sources = append(sources, importer.Source{Name: name, Read: func(r *importer.Reader) error { return readAlone(r, name) }})
		}
	}
	return sources
}

func isVersion2(name string, shape importer.Shape) bool {
	base := path.Base(name)
	return strings.Contains(base, ".atif.jsonl") || strings.Contains(base, ".atif-e.jsonl") || strings.HasSuffix(base, ".atif.tar.zst") ||
		shape.Has("type", "document_type") || shape.Has("type", "meta") && (len(shape) == 2 || shape.Has("trajectory") || shape.Has("step") || shape.Has("event"))
}

func (t *trajectory) references() []string {
	paths := []string{t.Continued}
	for i := range t.Steps {
		for _, res := range t.Steps[i].Observed.Results {
			for _, ref := range res.Subagents {
				paths = append(paths, ref.Path)
			}
		}
	}
	return paths
}

// readAlone groups runs into tasks by their instruction, since nothing else names the task.
func readAlone(r *importer.Reader, name string) error {
	files := r.NewAttacher(path.Dir(name))
	got, err := Read(r, files, name)
	if err != nil {
		return err
	}
	// Session ids are optional, and not unique in practice.
	got.ID, got.Task = importer.Digest(got.ID, got.Instruction, got.Steps), "atif/"+importer.Digest(got.Instruction)
	got.Agent = cmp.Or(got.Agent, "atif")
	got.Source = run.SourceNatural
	return r.Emit(importer.Record{Run: got, Attacher: files, Dir: path.Dir(name)})
}
