package cli

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/overrule/overrule/internal/testutil/generated"
	"github.com/overrule/overrule/internal/workspace"
)

const (
	noLabelsGuide  = "[I have runs and no labels](../guides/no-labels.md), "
	benchmarkGuide = "[I have a benchmark's results](../guides/benchmark.md), "
	lenientGuide   = "[My judge is too lenient](../guides/lenient-judge.md), "
	rewardGuide    = "[I use a judge as a reward](../guides/reward.md), "
	ciGuide        = "[I want a gate in CI](../guides/ci.md), "
	ownAgentGuide  = "[I test my own agent](../guides/own-agent.md), "
)

// pagesOf links each command to the guides and pages that explain it.
var pagesOf = map[string]string{
	"audit":      "[Audits](audit.md)",
	"calibrate":  "[Thresholds](thresholds.md)",
	"check":      "[Measuring](measuring.md), [Warnings and findings](findings.md)",
	"claims":     ownAgentGuide + "[Measuring](measuring.md)",
	"compare":    ciGuide + "[Measuring](measuring.md), [Gates in CI](ci.md)",
	"demo":       "[The demo](demo.md)",
	"doctor":     "[Providers](providers.md)",
	"errors":     lenientGuide + "[A judge's errors](errors.md)",
	"estimate":   "[Thresholds](thresholds.md)",
	"export":     "[Formats of runs](formats.md), [Verdict tables](tables.md)",
	"hardset":    "[Audits](audit.md)",
	"history":    "[History](history.md)",
	"import":     benchmarkGuide + "[Formats of runs](formats.md), [Your own logs](your-own-logs.md), [Verdict tables](tables.md)",
	"improve":    lenientGuide + "[Improving a prompt](improving.md)",
	"init":       "[The study](study.md)",
	"invalidate": "[Measuring](measuring.md)",
	"judge":      noLabelsGuide + "[Judges](judges.md), [Providers](providers.md), [Calls](calls.md)",
	"label":      noLabelsGuide + "[Labelling](labelling.md)",
	"panel":      "[Thresholds](thresholds.md)",
	"plan":       "[Measuring](measuring.md)",
	"practice":   "[The demo](demo.md)",
	"probe":      rewardGuide + "[Probes](probes.md)",
	"record":     ownAgentGuide + "[Recording](recording.md)",
	"release":    "[Audits](audit.md)",
	"remove":     "[The study](study.md)",
	"report":     "[The report and the viewer](viewing.md)",
	"reward":     rewardGuide + "[Serving a reward](reward.md), [Trainers](trainers.md)",
	"sample":     "[Measuring](measuring.md)",
	"score":      benchmarkGuide + "[Measuring](measuring.md), [Method](method.md)",
	"trap":       "[Recording](recording.md)",
	"view":       "[The report and the viewer](viewing.md)",
	"worker":     "[Many machines](many-machines.md)",
}

func TestGeneratedPageOfCommands(t *testing.T) {
	root := (&app{ws: &workspace.Workspace{}}).root()
	page := commandsPage{shared: sharedFlags(root)}
	index := [][]string{{"Group", "Command", "What it does"}}
	for _, group := range root.Groups() {
		title := strings.TrimSuffix(group.Title, ":")
		for _, cmd := range root.Commands() {
			if cmd.GroupID != group.ID || cmd.Hidden {
				continue
			}
			index = append(index, []string{title, commandLink(cmd), generated.Prose(cmd.Short)})
			title = ""
			if pagesOf[cmd.Name()] == "" {
				t.Errorf("pagesOf names no page for %s", cmd.Name())
			}
			page.describe(cmd, "##")
		}
	}
	if listed := len(index) - 1; listed != len(pagesOf) {
		t.Errorf("the help's groups hold %d commands, and pagesOf has %d", listed, len(pagesOf))
	}
	shared := slices.SortedFunc(maps.Values(page.shared), func(a, b *pflag.Flag) int { return strings.Compare(a.Name, b.Name) })
	generated.Page(t, "../../docs/reference/commands.md", map[string]string{
		"index":        generated.Table(index...),
		"global flags": flagTable(visibleFlags(root)),
		"shared flags": flagTable(shared),
		"commands":     page.text.String(),
	})
}

type commandsPage struct {
	shared map[string]*pflag.Flag
	text   strings.Builder
}

func (p *commandsPage) paragraph(format string, args ...any) {
	fmt.Fprintf(&p.text, format+"\n\n", args...)
}

func (p *commandsPage) describe(cmd *cobra.Command, level string) {
	p.paragraph("%s %s", level, commandName(cmd))
	p.paragraph("`%s`", strings.TrimSuffix(cmd.UseLine(), " [flags]"))
	if cmd.Long == "" {
		p.paragraph("%s.", generated.Prose(cmd.Short))
	}
	for paragraph := range strings.SplitSeq(cmd.Long, "\n\n") {
		// Indented lines are laid out by their spaces, which Markdown would drop.
		if strings.Contains("\n"+paragraph, "\n  ") {
			p.paragraph("```text\n%s\n```", paragraph)
		} else if paragraph != "" {
			p.paragraph("%s", generated.Prose(strings.ReplaceAll(paragraph, "\n", " ")))
		}
	}
	if cmd.Example != "" {
		p.paragraph("```sh\n%s\n```", regexp.MustCompile(`(?m)^  `).ReplaceAllString(cmd.Example, ""))
	}
	var own []*pflag.Flag
	var shared []string
	for _, flag := range visibleFlags(cmd) {
		if common := p.shared[flag.Name]; common != nil && slices.Equal(flagRow(common), flagRow(flag)) {
			shared = append(shared, generated.Code("--"+flag.Name))
		} else {
			own = append(own, flag)
		}
	}
	if len(own) > 0 {
		p.text.WriteString(flagTable(own) + "\n")
	}
	if len(shared) > 0 {
		p.paragraph("[Shared flags](#flags-that-commands-share): %s.", strings.Join(shared, ", "))
	}
	if pages := pagesOf[commandName(cmd)]; pages != "" {
		p.paragraph("See: %s.", pages)
	}
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			p.describe(sub, level+"#")
		}
	}
}

func commandName(cmd *cobra.Command) string {
	return strings.TrimPrefix(cmd.CommandPath(), "overrule ")
}

func commandLink(cmd *cobra.Command) string {
	return generated.Link(generated.Code(commandName(cmd)), commandName(cmd))
}

func visibleFlags(cmd *cobra.Command) (flags []*pflag.Flag) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			flags = append(flags, flag)
		}
	})
	return flags
}

// sharedFlags finds, by name, the flags that many commands describe in the same words.
func sharedFlags(root *cobra.Command) map[string]*pflag.Flag {
	const many = 4
	shared, uses, mostUses := map[string]*pflag.Flag{}, map[string]int{}, map[string]int{}
	for queue := slices.Clone(root.Commands()); len(queue) > 0; queue = append(queue[1:], queue[0].Commands()...) {
		for _, flag := range visibleFlags(queue[0]) {
			row := strings.Join(flagRow(flag), "|")
			if uses[row]++; uses[row] >= many && uses[row] > mostUses[flag.Name] {
				shared[flag.Name], mostUses[flag.Name] = flag, uses[row]
			}
		}
	}
	return shared
}

func flagTable(flags []*pflag.Flag) string {
	rows := [][]string{{"Flag", "Default", "Meaning"}}
	for _, flag := range flags {
		rows = append(rows, flagRow(flag))
	}
	return generated.Table(rows...)
}

// Some flags have a default that only their usage states.
var statedDefault = regexp.MustCompile(` \(default:? ([^()]+)\)$`)

func flagRow(flag *pflag.Flag) []string {
	value, usage := pflag.UnquoteUsage(flag)
	name := generated.Code(strings.TrimSpace("--" + flag.Name + " " + value))
	if flag.Shorthand != "" {
		name = generated.Code("-"+flag.Shorthand) + ", " + name
	}
	byDefault := ""
	if stated := statedDefault.FindStringSubmatch(usage); stated != nil {
		byDefault, usage = generated.Prose(stated[1]), strings.TrimSuffix(usage, stated[0])
	} else if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
		byDefault = generated.Code(strings.Trim(flag.DefValue, "[]"))
	}
	return []string{name, byDefault, generated.Prose(usage)}
}
