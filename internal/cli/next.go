package cli

import (
	"os"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/show/document"
)

// closingLines end a result in text: what --details would add to it, and what to run next.
func (a *app) closingLines(whole, shown *document.Document) (lines []string) {
	var more []string
	if left := len(whole.Unstated()) - len(shown.Warnings); left > 0 {
		more = append(more, words.Counted(left, "more warning"))
	}
	if len(whole.Details) > len(shown.Details) {
		more = append(more, "the rest of the result")
	}
	if len(more) > 0 {
		lines = append(lines, "--details shows "+strings.Join(more, " and ")+".")
	}
	opening := "Next, to "
	for _, step := range whole.Next {
		if line, possible := a.commandLine(step); possible {
			lines = append(lines, opening+step.Why+": "+line)
			opening = "Or, to "
		}
	}
	return lines
}

// showSheet writes a sheet that is to be filled in. Of one in a file, it says how to give it back.
func (a *app) showSheet(doc *document.Document, howToFill string) error {
	rows := len(doc.Sheet.Rows)
	if err := a.show(doc); err != nil || a.events || a.writesToStdout() || rows == 0 {
		return err
	}
	back := &document.Document{}
	back.Suggest("store the answers", append(a.commandWords(), a.output)...)
	a.Notef("Wrote %s to %s. %s", words.Counted(rows, "run"), a.output, howToFill)
	return a.writeClosing(a.closingLines(back, back))
}

// commandWords name the running command, without the program.
func (a *app) commandWords() []string { return strings.Fields(a.running.CommandPath())[1:] }

// commandLine is a step as the user can paste it. A step on the same runs is not possible if
// they came through a pipe, or if its command cannot be told to read just those.
func (a *app) commandLine(step document.Step) (line string, possible bool) {
	if (step.Again || step.SameRuns) && a.readPipe() {
		return "", false
	}
	if step.Again {
		step.Args = append(a.typedAgain(step.Args), step.Args...)
	}
	next, _, err := a.running.Root().Find(step.Args)
	if err != nil {
		return "", false
	}
	args := slices.Clone(step.Args)
	if step.SameRuns {
		same, possible := a.sameRuns(next, step.Args)
		if !possible {
			return "", false
		}
		args = append(args, same...)
	}
	if a.ws.Dir != "." {
		args = append(args, "-C", a.ws.Dir)
	}
	return "overrule " + shellescape.QuoteCommand(args), true
}

// readPipe reports whether the running command was given input that cannot be read twice.
func (a *app) readPipe() bool {
	paths := slices.Clone(a.running.Flags().Args())
	if labels := a.running.Flags().Lookup("labels"); labels != nil {
		paths = append(paths, labels.Value.String())
	}
	return slices.ContainsFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return path == "-" || err == nil && info.Mode()&os.ModeNamedPipe != 0
	})
}

// isRepeated is false for the flags that hold a command back, or only say how and where it is
// shown. The limit of a dry run stays, since the cost that was foretold depends on it.
func (a *app) isRepeated(flag string) bool {
	if flag == "limit" {
		dryRun, _ := a.running.Flags().GetBool("dry-run")
		return dryRun
	}
	return !slices.Contains([]string{"dry-run", "details", "format", "output", "dir"}, flag)
}

// typedAgain is the running command, with every flag that bears on what it does and is not given.
func (a *app) typedAgain(given []string) []string {
	args := append(a.commandWords(), a.running.Flags().Args()...)
	a.running.Flags().Visit(func(flag *pflag.Flag) {
		if a.isRepeated(flag.Name) && !slices.Contains(given, "--"+flag.Name) {
			args = append(args, flagArgs(flag)...)
		}
	})
	return args
}

// sameRuns is the files and flags that make the next command read what this one read.
// A flag that the step has already is left to it.
func (a *app) sameRuns(next *cobra.Command, given []string) (args []string, possible bool) {
	if len(a.files) > 0 && !readsFiles(next) {
		return nil, false
	}
	args = slices.Clone(a.files)
	for _, name := range slices.Concat(runFlagNames, thresholdFlagNames, []string{"confidence"}) {
		typed := a.running.Flags().Lookup(name)
		switch {
		case typed == nil || !typed.Changed || slices.Contains(given, "--"+name):
		case a.running.Name() == "import": // its flags say how to read files that are now stored
		case name == "split" && typed.Value.String() == "all": // which only errors needs to be told
		case offers(next, name):
			args = append(args, flagArgs(typed)...)
		case slices.Contains(runFlagNames, name):
			return nil, false
		}
	}
	return args, true
}

// offers is false for a flag that a command has only in order to refuse it.
func offers(cmd *cobra.Command, name string) bool {
	flag := cmd.Flag(name)
	return flag != nil && !flag.Hidden
}

func readsFiles(cmd *cobra.Command) bool { return strings.Contains(cmd.Use, "[FILE...]") }

// flagArgs spells a flag that was given.
func flagArgs(flag *pflag.Flag) (args []string) {
	name := "--" + flag.Name
	if flag.Value.Type() == "bool" {
		return []string{strings.TrimSuffix(name+"="+flag.Value.String(), "=true")}
	}
	values := []string{flag.Value.String()}
	if repeated, is := flag.Value.(pflag.SliceValue); is {
		values = repeated.GetSlice()
	}
	for _, value := range values {
		args = append(args, name, value)
	}
	return args
}
