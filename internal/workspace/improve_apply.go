package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/study"
)

// finish stores what the test found, writes the prompt's files, and applies it if it may.
func (t *tuning) finish(ctx context.Context, r *Improved) (*Improved, error) {
	test, choice := t.search.Test, t.search.Choice
	r.Outcome, r.Why = &test.Outcome, test.Why
	r.Test, r.Old, r.New = test.Pair, &test.Old, &test.New
	r.Warnings.Add(test.New.Findings("the new prompt")...)
	found, err := json.Marshal(PromptTrial{
		Outcome: test.Outcome, Runs: test.Pair.Runs, FPR: test.Pair.FPR, TPR: test.Pair.TPR,
		Confidence: r.Confidence,
	})
	if err != nil {
		return nil, err
	}
	t.use.Result = string(found)
	err = t.w.update(ctx, func(tx *study.Tx) error {
		_, err := tx.UseTestTasks(*t.use)
		return err
	})
	if err != nil {
		return nil, err
	}
	if r.DeclareAs, err = t.writePrompt(); err != nil {
		return nil, err
	}
	r.Prompt = new(filepath.Join(t.w.Dir, r.DeclareAs))
	if err := writeTunedTasks(*r.Prompt, t.fit.Tasks); err != nil {
		return nil, err
	}
	r.Diff = string(diff.Diff("old", []byte(t.search.Original+"\n"), "new", []byte(choice+"\n")))
	r.Diff = strings.TrimPrefix(r.Diff, "diff old new\n")
	if t.order.Apply && test.Outcome == measure.Better {
		err = t.apply(ctx, r.DeclareAs)
		r.Applied, r.ApplyFailed = err == nil, err != nil
	}
	return r, err
}

// writePrompt returns the file's path in the study's folder. It leaves a copy that was edited since.
func (t *tuning) writePrompt() (string, error) {
	content := t.search.Choice + "\n"
	// Windows allows no colon in a file's name.
	name := strings.ReplaceAll(t.judge.Name.Declared(), ":", "-")
	stem := "prompts/" + name + "-" + verdict.ShortIdentity(t.use.Identity)
	if err := os.MkdirAll(filepath.Join(t.w.Dir, "prompts"), 0o755); err != nil {
		return "", err
	}
	for path, n := stem+".md", 2; ; path, n = fmt.Sprintf("%s-%d.md", stem, n), n+1 {
		there, err := os.ReadFile(filepath.Join(t.w.Dir, path))
		if errors.Is(err, fs.ErrNotExist) {
			return path, os.WriteFile(filepath.Join(t.w.Dir, path), []byte(content), 0o644)
		}
		if err != nil || strings.ReplaceAll(string(there), "\r\n", "\n") == content {
			return path, err
		}
	}
}

// apply declares the prompt, and gives the judge's name to its stored verdicts.
func (t *tuning) apply(ctx context.Context, path string) error {
	c, err := t.w.Config()
	if err != nil {
		return err
	}
	now, err := judge.Named(ctx, c, t.judge.Name, t.w.JudgeEnv())
	if err != nil {
		return err
	}
	if now.Identity != t.judge.Identity {
		return fmt.Errorf("%s was changed while this command ran, so the prompt was not applied",
			t.judge.Name)
	}
	tuned, err := t.withPrompt(t.search.Choice)
	if err != nil {
		return err
	}
	if err := config.SetPrompt(t.w.Dir, t.judge.Name.Declared(), path); err != nil {
		return err
	}
	return t.w.update(ctx, func(tx *study.Tx) error {
		_, oldErr := tx.AddJudge(t.judge.JudgeInfo)
		_, newErr := tx.AddJudge(tuned.JudgeInfo)
		return errors.Join(oldErr, newErr)
	})
}
