// Package cli is the command line: one file per command, with flags in, one
// call, and output out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/study"
)

// The exit codes.
const (
	exitDone       = 0
	exitUnfinished = 1
	exitBadInput   = 2
	exitUnsound    = 3
)

// Streams are a process's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// app is what every command shares.
type app struct {
	Streams
	plugs Plugs
	study *study.Study

	dir        string
	format     string
	output     string
	seed       uint64
	confidence float64
}

// The stages of the work, which group the commands in the help.
const (
	stageStart   = "Start"
	stageCollect = "Collect"
	stageJudge   = "Judge"
	stageMeasure = "Measure"
	stageUse     = "Use"
	stageAudit   = "Audit"
	stageShow    = "Show"
)

// commands is filled by each command's file, through register.
var commands = map[string][]func(*app) *cobra.Command{}

func register(stage string, command func(*app) *cobra.Command) {
	commands[stage] = append(commands[stage], command)
}

// unsoundError is a missed gate or an unsound measurement.
type unsoundError struct{ error }

func unsoundf(format string, args ...any) error { return unsoundError{fmt.Errorf(format, args...)} }

// Main runs one command line and returns its exit code. Ending ctx interrupts it.
func Main(ctx context.Context, args []string, streams Streams, plugs Plugs) int {
	a := &app{Streams: streams, plugs: plugs}
	root := a.root()
	// Whatever goes wrong before a command starts lies in the flags or arguments.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups(), a.checkFlags())
		started = err == nil
		return err
	}
	root.SetArgs(append([]string{}, args...))
	cmd, err := root.ExecuteContextC(ctx)
	if a.study != nil {
		err = errors.Join(err, a.study.Close())
	}
	if err == nil {
		return exitDone
	}
	if !started {
		a.sayf("overrule: %s (see %s --help)", strings.Join(strings.Fields(err.Error()), " "), cmd.CommandPath())
		return exitBadInput
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		a.sayf("overrule: interrupted")
		return exitUnfinished
	}
	a.sayf("overrule: %v", err)
	if _, unsound := errors.AsType[unsoundError](err); unsound {
		return exitUnsound
	}
	if bad.Is(err) {
		return exitBadInput
	}
	return exitUnfinished
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "overrule",
		Short: "Measure how far the judges of AI agents can be trusted",
		Long: `Overrule sets judges' verdicts and agents' claims against ground truth, and
reports how often they are wrong: above all, how often a failed run is passed.`,
		Example:       "  overrule score examples/verdicts.jsonl",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "dir", "C", ".", "the study's folder")
	flags.StringVar(&a.format, "format", string(report.Text), "text, json, markdown or csv")
	flags.StringVarP(&a.output, "output", "o", "", "write the result to this `FILE`")
	flags.Uint64Var(&a.seed, "seed", 0, "the seed of anything that is drawn at random")
	flags.Float64Var(&a.confidence, "confidence", 0.95, "the confidence level of intervals")
	for _, stage := range []string{stageStart, stageCollect, stageJudge, stageMeasure, stageUse, stageAudit, stageShow} {
		root.AddGroup(&cobra.Group{ID: stage, Title: stage + ":"})
		for _, build := range commands[stage] {
			cmd := build(a)
			cmd.GroupID = stage
			root.AddCommand(cmd)
		}
	}
	root.SetUsageTemplate(examplesLast(root.UsageTemplate()))
	return root
}

// examplesLast moves the examples to the end of the help, where the eye lands.
func examplesLast(template string) string {
	const examples = "{{if .HasExample}}\n\nExamples:\n{{.Example}}{{end}}"
	return strings.TrimSuffix(strings.Replace(template, examples, "", 1), "\n") + examples + "\n"
}

func (a *app) checkFlags() error {
	if !slices.Contains([]report.Format{report.Text, report.JSON, report.Markdown, report.CSV}, report.Format(a.format)) {
		return fmt.Errorf("--format is %q: use text, json, markdown or csv", a.format)
	}
	if a.confidence >= 0.5 && a.confidence < 1 {
		return nil
	}
	return fmt.Errorf("--confidence is %v: give a share from 0.5 to below 1, such as 0.95", a.confidence)
}
