package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/recorder/practice"
	"github.com/overrule/overrule/internal/study"
)

func init() { register(stageStart, (*app).demoCommand) }

const demoDir = "overrule-demo"

func (a *app) demoCommand() *cobra.Command {
	var model config.Endpoint
	cmd := &cobra.Command{
		Use:   "demo [DIR]",
		Short: "Build and measure a study of the shipped runs, with no key and no network",
		Long: `Makes DIR (by default ` + demoDir + `) a study of runs that were recorded in a
real browser, has two keyless judges judge them, and shows what they got wrong.
The agents that made the runs are scripts, not models.`,
		Example: "  overrule demo\n  overrule demo --model openai/gpt-6-astra",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if model.Model == "" && model.BaseURL+model.APIKeyEnv != "" {
				return bad.Errorf("--base-url and --api-key-env go with --model")
			}
			switch named := cmd.Flags().Changed("dir"); {
			case len(args) == 1 && named:
				return bad.Errorf("name the folder once: as DIR, or with -C")
			case len(args) == 1:
				a.dir = args[0]
			case !named:
				a.dir = demoDir
			}
			return a.demo(cmd.Context(), model)
		},
	}
	cmd.Flags().StringVar(&model.Model, "model", "", "also ask the model `PROVIDER/NAME` about each run, which its provider bills")
	cmd.Flags().StringVar(&model.BaseURL, "base-url", "", "reach that model at this `URL`")
	cmd.Flags().StringVar(&model.APIKeyEnv, "api-key-env", "", "read its key from this `VARIABLE`")
	return cmd
}

func (a *app) demo(ctx context.Context, model config.Endpoint) (err error) {
	if model.Model != "" {
		if err := a.tryDemoModel(ctx, model); err != nil {
			return err
		}
	}
	if err := practice.WriteStudy(a.dir); err != nil {
		return err
	}
	if a.study, err = study.Create(ctx, a.dir, a.seed); err != nil {
		return err
	}
	if err := practice.AddRecorded(ctx, a.study); err != nil {
		return err
	}
	names := []string{verdict.SelfReport, judge.LastScreen}
	if model.Model != "" {
		name, err := a.declareDemoModel(model)
		if err != nil {
			return err
		}
		names = append(names, name)
	}
	summary, err := a.judgeDemo(ctx, names)
	if err != nil {
		return err
	}
	findings, err := a.measureDemo(ctx)
	if err != nil {
		return err
	}
	doc := findings.document()
	for _, warning := range summary.Warnings {
		// The findings say where self-report has no verdict.
		if !strings.HasPrefix(warning.Message, verdict.SelfReport+":") {
			doc.Warnings.Add(warning)
		}
	}
	if err := a.show(doc); err != nil || len(summary.Unfinished) == 0 {
		return err
	}
	return errors.New(strings.Join(summary.Unfinished, "; ") + "; the same command goes on with what is still due")
}

// tryDemoModel finds a wrong name or a missing key before anything is written.
func (a *app) tryDemoModel(ctx context.Context, model config.Endpoint) error {
	if _, err := model.Check(); err != nil {
		return bad.Errorf("--model: %w", err)
	}
	_, err := judge.Asker(ctx, config.JudgeSpec{Endpoint: model}, a.judgeEnv())
	return err
}

var (
	notInAName    = regexp.MustCompile(`[^\pL\pN_.+:-]+`)
	judgesSection = regexp.MustCompile(`(?m)^judges:[ \t]*\r?\n`)
)

// declareDemoModel adds the judge to overrule.yaml, so that every other command knows it too.
func (a *app) declareDemoModel(model config.Endpoint) (name string, err error) {
	name = notInAName.ReplaceAllString(model.Model, "-")
	c, err := a.config()
	if err != nil {
		return "", err
	}
	if there, declared := c.Judges[name]; declared {
		if there.Model != model.Model || there.BaseURL != model.BaseURL || there.APIKeyEnv != model.APIKeyEnv {
			return "", c.Errorf([]string{"judges", name}, "%s is declared with other settings: change them here, or name a new folder", name)
		}
		return name, nil
	}
	before, err := os.ReadFile(c.Path())
	if err != nil {
		return "", err
	}
	entry := fmt.Sprintf("judges:\n  %q:\n", name)
	for _, setting := range [][2]string{{"model", model.Model}, {"base_url", model.BaseURL}, {"api_key_env", model.APIKeyEnv}} {
		if setting[1] != "" {
			entry += fmt.Sprintf("    %s: %q\n", setting[0], setting[1])
		}
	}
	after := append(bytes.Clone(before), "\n"+entry...)
	if judgesSection.Match(before) {
		after = judgesSection.ReplaceAllLiteral(before, []byte(entry))
	}
	if err := os.WriteFile(c.Path(), after, 0o644); err != nil {
		return "", err
	}
	if _, err := a.config(); err != nil {
		return "", errors.Join(bad.At(c.Path(), 0, `the judge cannot be added to this file: declare it there yourself, and run "overrule judge"`), os.WriteFile(c.Path(), before, 0o644))
	}
	return name, nil
}

func (a *app) judgeDemo(ctx context.Context, names []string) (*campaign.Summary, error) {
	order, err := a.judgeOrder(ctx, &judgeFlags{trials: 1, claim: "shown"}, names)
	if err != nil {
		return nil, err
	}
	plan, err := campaign.New(ctx, a.study, order)
	if err != nil {
		return nil, err
	}
	bar := a.startProgress("judging", plan.Due())
	defer bar.stop()
	return plan.Run(ctx, campaign.Options{Executor: &job.Local{Blobs: a.study.Blobs}, Width: 8, Progress: bar.set})
}

func (a *app) measureDemo(ctx context.Context) (*demoFindings, error) {
	t, err := a.studyTable(ctx, study.Query{})
	if err != nil {
		return nil, err
	}
	f := &demoFindings{Dir: a.dir}
	if f.Claims, err = measure.Claims(t, measure.ClaimsOptions{By: []string{table.Agent}, Confidence: a.confidence}); err != nil {
		return nil, err
	}
	if f.Score, err = measure.Score(t, measure.ScoreOptions{Confidence: a.confidence}); err != nil {
		return nil, err
	}
	return f, a.study.View(ctx, f.loadExample)
}
