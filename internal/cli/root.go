package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/vbauerster/mpb/v8"

	"github.com/overrule/overrule/internal/base/status"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

// Streams are a process's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Plugs are the parts that are slow to link, which only cmd/overrule imports.
type Plugs = workspace.Plugs

// app is what every command shares.
type app struct {
	Streams
	// ws has the folder and the confidence level that the flags give.
	ws *workspace.Workspace
	// errMu keeps the lines on standard error whole.
	errMu sync.Mutex
	// bars is set while a progress bar is drawn, and errMu guards it.
	bars  *mpb.Progress
	waits waits
	// warned has the warnings that were said ahead of their result.
	warned finding.List

	// running is the command that was typed, and files are the tables that it reads.
	running *cobra.Command
	files   []string

	format  string
	output  string
	details bool
	seed    uint64
	events  bool
	// functions are the fingerprints of functionFlag.
	functions []string
}

// Main runs one command line and returns its exit code. Ending ctx interrupts it.
func Main(ctx context.Context, args []string, streams Streams, plugs Plugs) int {
	a := &app{Streams: streams}
	a.ws = &workspace.Workspace{Plugs: plugs, Observer: a}
	root := a.root()
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	// Whatever goes wrong before a command starts lies in the flags or arguments.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups(), a.checkFlags(cmd))
		started, a.running = err == nil, cmd
		if a.events {
			a.listenToPython(interrupt)
		}
		return err
	}
	root.SetArgs(append([]string{}, args...))
	cmd, err := root.ExecuteContextC(status.With(ctx, a))
	err = errors.Join(err, a.ws.Close())
	if err == nil {
		return exitDone
	}
	if !started {
		cause := strings.Join(strings.Fields(err.Error()), " ")
		a.sayError(fmt.Sprintf("%s (see %s --help)", cause, cmd.CommandPath()))
		return exitBadInput
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		a.sayError("interrupted")
		return exitUnfinished
	}
	a.sayError(err.Error())
	return exitCode(err)
}

// sayError tells why the command failed.
func (a *app) sayError(message string) {
	if a.events {
		a.emit("error", map[string]any{"message": document.Plain(message)})
	} else {
		a.Notef("overrule: %s", message)
	}
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "overrule",
		Short: "Measure how far the judges of AI agents can be trusted",
		Long: `Overrule measures how far you can trust the LLM judges and reward models that
grade your agent's runs (its trajectories). Its main figure is the false pass
rate, or false positive rate: the share of failed runs that a judge passes.

Runs, labels and verdicts are kept in a folder, called a study. The first three
examples below go from your own runs to a report; the last needs no data or key.`,
		Example: `  overrule import runs.jsonl
  overrule judge --model openai/gpt-6-astra
  overrule report -o report.html
  overrule demo`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	flags := root.PersistentFlags()
	flags.StringVarP(&a.ws.Dir, "dir", "C", ".", "use the study in this `FOLDER`")
	flags.StringVar(&a.format, "format", string(document.Text),
		"write the result as text, json, markdown or csv")
	flags.StringVarP(&a.output, "output", "o", "", "write the result to this `FILE`")
	flags.BoolVar(&a.details, "details", false, "in text, show every figure and every warning")
	flags.Uint64Var(&a.seed, "seed", 0, "the random seed, for samples and for a new study's split")
	flags.Float64Var(&a.ws.Confidence, "confidence", 0.95, "the level of confidence intervals")
	flags.BoolVar(&a.events, eventsFlag, false, "report to the Python package, in lines of JSON")
	flags.StringArrayVar(&a.functions, functionFlag, nil, "a function that the package offers")
	flags.Lookup(eventsFlag).Hidden, flags.Lookup(functionFlag).Hidden = true, true
	a.addCommands(root)
	root.SetUsageTemplate(examplesLast(root.UsageTemplate()))
	return root
}

// examplesLast moves the examples to the end of the help, where the eye lands.
func examplesLast(template string) string {
	const examples = "{{if .HasExample}}\n\nExamples:\n{{.Example}}{{end}}"
	return strings.TrimSuffix(strings.Replace(template, examples, "", 1), "\n") + examples + "\n"
}

// ownFormat is the annotation of a command that offers one more format, which is its default.
const ownFormat = "format"

func (a *app) checkFlags(cmd *cobra.Command) error {
	own, hasOwn := cmd.Annotations[ownFormat]
	if hasOwn && (a.format == own || !cmd.Flags().Changed("format")) {
		a.format = own
	} else if !slices.Contains(document.CommonFormats(), a.chosenFormat()) {
		return fmt.Errorf("--format is %q: use text, json, markdown or csv", a.format)
	}
	if a.ws.Confidence >= 0.5 && a.ws.Confidence < 1 {
		return nil
	}
	return fmt.Errorf(
		"--confidence is %v: give a share from 0.5 to below 1, such as 0.95", a.ws.Confidence)
}
