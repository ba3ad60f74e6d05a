// Package verifiers reads the rollouts that the verifiers library saves: results.jsonl,
// and the traces.jsonl of its later versions.
package verifiers

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/chat"
	"github.com/overrule/overrule/internal/importer/columns"
	"github.com/overrule/overrule/internal/importer/decoded"
	"github.com/overrule/overrule/internal/importer/native"
	"github.com/overrule/overrule/internal/importer/scan"
)

// Format is that of verifiers.
var Format = importer.Format{Name: "verifiers", Find: find, TakesColumns: true}

const metadataFile = "metadata.json"

func find(t *importer.Tree) []importer.Source {
	sources := t.FileSources(func(_ string, shape importer.Shape) bool {
		isResults := shape.Has("prompt", "completion", "reward") && !shape.HasVerdicts() &&
			(shape.Has("example_id") || shape.Has("task"))
		isEpisode := shape.Has("env") && shape.HasList("traces") &&
			(shape.Has("task") || shape.Has("ok"))
		isTrace := shape.Has("task", "rewards") && shape.HasList("nodes")
		return isResults || isEpisode || isTrace
	}, readFile)
	for _, source := range sources {
		t.Take(path.Join(path.Dir(source.Name), metadataFile))
	}
	return sources
}

// metadata describes the evaluation that a file of results is from.
type metadata struct {
	Env   scan.Text `json:"env"`
	EnvID scan.Text `json:"env_id"`
	Model scan.Text `json:"model"`
	Date  scan.Text `json:"date"`
	Time  scan.Text `json:"time"`
}

func readFile(r *importer.Reader, name string) error {
	var m metadata
	err := r.DecodeFile(path.Join(path.Dir(name), metadataFile), &m)
	if err != nil && !importer.IsAbsent(err) {
		return err
	}
	split := func(value gjson.Result) []gjson.Result { return traces(r, value) }
	return native.ReadLayout(r, name, native.Layout{
		Split: split, Read: m.read, Label: grader{r}.label,
	})
}

// Read gives what one rollout or trace holds, apart from the evaluation that it is from.
func Read(record gjson.Result) (native.Defaults, error) { return new(metadata).read(record) }

func (m *metadata) read(record gjson.Result) (native.Defaults, error) {
	if isTrace(record) {
		return readTrace(record), nil
	}
	prompt, completion := record.Get("prompt"), record.Get("completion")
	if !prompt.Exists() || !completion.Exists() {
		return native.Defaults{}, errors.New("the rollout lacks its prompt or its completion")
	}
	env := string(cmp.Or(m.EnvID, m.Env))
	// A group of environments names each rollout's own as its task.
	group := record.Get("task").Str
	if group == "default" || group == env || strings.Contains(group, " ") {
		group = ""
	}
	example := cmp.Or(columns.Text(record.Get("example_id")), columns.Text(record.Get("id")))
	if example == "" || env+group == "" { // a number alone would join different environments
		example = path.Join(example, importer.Digest(columns.Text(prompt)))
	}
	tokens := func(kind string) scan.Number {
		return scan.ParseNumber(record.Get("token_usage." + kind + "_tokens").Raw)
	}
	usage := chat.NewUsage(tokens("input"), scan.Number{}, tokens("output"))
	return native.Defaults{
		Conversation: decoded.Rollout(prompt, completion),
		Salt:         string(m.Model+m.Date+m.Time) + columns.Text(record.Get("[total_ms,timing]")),
		Task:         path.Join("verifiers", env, group, example),
		Model:        string(m.Model), Usage: usage.WithCost(scan.Number{}),
		Columns: map[string]string{
			"benchmark": env, "ended_by": record.Get("stop_condition").Str,
			"prompt": "", "completion": "",
		},
	}, nil
}
