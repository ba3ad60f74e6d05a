// Package itbench reads the answers of ITBench's SRE scenarios, with the agent's
// logs and the evaluator's score where they lie beside them.
package itbench

import (
	"cmp"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/codex"
	"github.com/overrule/overrule/internal/importer/scan"
)

// Format is ITBench's.
var Format = importer.Format{Name: "itbench", Find: find}

const (
	answerFile = "agent_output.json"
	scoreFile  = "judge_output.json"

	// task stands in for the prompt, which only the agent's logs hold.
	task = "Diagnose an incident in a Kubernetes application. " +
		"Name the entities that caused it, and how the fault spread, in " + answerFile + "."
)

func find(t *importer.Tree) (sources []importer.Source) {
	free := t.Available()
	for _, name := range free {
		if path.Base(name) != answerFile && !t.IsForced(name) {
			continue
		}
		dir := path.Dir(name)
		if t.BaseAbove(dir, 0) == "outputs" {
			dir = path.Join(dir, "..")
		}
		logs := t.Glob(dir, "sessions/"+codex.LogGlob)
		if len(logs) == 0 {
			logs = t.Glob(dir, "{session.jsonl,*/session.jsonl}")
		}
		scores := t.Glob(dir, "{"+scoreFile+",outputs/"+scoreFile+"}")
		// The name alone is not enough, since any agent might give it to a file.
		recognised := len(logs)+len(scores) > 0 || t.FormatNamed ||
			t.Shape(name).Has("entities") || strings.HasPrefix(t.BaseAbove(dir, 1), "Scenario-")
		if !recognised {
			continue
		}
		t.MarkRunFolder(dir)
		t.Take(slices.Concat(logs, scores, []string{name})...)
		readRun := func(r *importer.Reader) error { return read(r, name, dir, logs, scores) }
		sources = append(sources, importer.Source{Name: name, Read: readRun})
	}
	if len(sources) > 0 {
		for _, name := range free {
			if strings.HasPrefix(path.Base(name), "ground_truth") {
				t.Take(name)
			}
		}
	}
	return sources
}

func read(r *importer.Reader, name, dir string, logs, scores []string) error {
	// The answer need not be JSON: the evaluator takes any text.
	var answer []byte
	err := r.ReadText(name, func(shown string, text io.Reader) (err error) {
		answer, err = io.ReadAll(io.LimitReader(text, scan.MaxRunBytes+1))
		if len(answer) > scan.MaxRunBytes {
			return bad.At(shown, 0, "the answer is larger than the limit of %d MiB",
				scan.MaxRunBytes>>20)
		}
		return err
	})
	if err != nil {
		return err
	}
	files := r.NewAttacher(dir)
	log, err := codex.Read(r, files, logs)
	if err != nil {
		return err
	}
	scenario := strings.TrimPrefix(strings.ToLower(r.BaseAbove(dir, 1)), "scenario-")
	got := &run.Run{
		Key: run.Key{
			ID:   importer.Digest(r.BaseAbove(dir, 0), string(answer), log.ID),
			Task: "itbench/" + scenario,
		},
		Content: log.Content,
		Source:  run.SourceNatural,
		Model:   log.Model,
		Extra:   importer.Columns("benchmark", "itbench", "attempt", r.BaseAbove(dir, 0)),
	}
	if log.AgentsMD != "" && !strings.Contains(got.Instruction, strings.TrimSpace(log.AgentsMD)) {
		got.Instruction = log.AgentsMD + "\n\n" + got.Instruction
	}
	got.Instruction = cmp.Or(got.Instruction, task)
	files.AddBytes(&got.Content, answerFile, answer)
	var score scan.Text
	if len(scores) > 0 {
		if err := r.DecodeFile(scores[0], &score); err != nil {
			return err
		}
	}
	truth := labelOf(r, gjson.Parse(string(score)))
	return r.Emit(importer.Record{Run: got, Label: truth, Attacher: files, Dir: dir})
}

// scales list where each version of the evaluator puts the score for the root cause, and
// its full marks.
var scales = []struct {
	path string
	full float64
}{
	{"flat_scores.root_cause_entity_f1", 1},
	{"scores.root_cause_entity.calculation_f1", 1},
	{"eval_result.scores.root_cause_entity.calculation_f1", 1},
	{"scores.root_cause_entity.score", 100},
	{"scores.root_cause_entity", 100},
}

// labelOf leaves a run unlabelled if the evaluator failed, which it writes as a score of 0.
func labelOf(r *importer.Reader, score gjson.Result) label.Label {
	if failure := score.Get("error").String(); failure != "" {
		return label.Label{Detail: failure}
	}
	for _, scale := range scales {
		if value := score.Get(scale.path); value.Type == gjson.Number {
			detail := cmp.Or(score.Get("justification").Str,
				score.Get("scores.root_cause_entity.justification").Str)
			reward := scan.Number{Value: value.Num / scale.full, Known: true}
			by := cmp.Or(score.Get("judge_model").Str, "ITBench's evaluator")
			truth := r.LabelFromReward(reward, by, detail)
			truth.Origin = label.Model
			return truth
		}
	}
	if score.Exists() {
		r.Warnf(finding.OutcomesUnread,
			"a %s has no score for root_cause_entity, so its run is unlabelled", scoreFile)
	}
	return label.Label{}
}
