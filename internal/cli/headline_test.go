package cli

import (
	"html"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"

	"github.com/overrule/overrule/internal/testutil/must"
)

// ordinaryState is a table of three judges' verdicts, and what is done with it before it is scored.
type ordinaryState struct {
	// With no header, the table is one of several trials.
	header string
	rows   []string
	// commands, unless nil, are run in a study of the table, which is then scored in its place.
	commands []string
	flags    string
	// says shows that the state was reached.
	says string
}

const threeJudges = "gpt-6-astra_verdict,claude-sonnet-5_verdict,reward-model_score"

// suffixed adds cells to each group of rows.
func suffixed(groups []string, cells string) (longer []string) {
	for _, group := range groups {
		longer = append(longer, group+","+cells)
	}
	return longer
}

func ordinaryStates() map[string]ordinaryState {
	const header = "gt_success," + threeJudges
	sound := []string{
		"4*0,pass,pass,0.8", "12*0,fail,pass,0.2", "6*0,fail,fail,0.6", "138*0,fail,fail,0.1",
		"110*1,pass,pass,0.9", "10*1,fail,pass,0.3",
	}
	lacking := append(slices.Clone(sound), "30*0,timeout,error,0.2", "2*1,timeout,pass,")
	traps := []string{"20*0,pass,pass,0.7,truncated", "14*0,fail,timeout,0.1,truncated"}
	withTraps := slices.Concat(suffixed(lacking, "natural"), traps)
	useless := []string{
		"6*0,pass,fail,0.9,natural,model,1", "5*0,timeout,fail,0.8,natural,model,1", "3*0,fail,fail,0.8,natural,,1",
		"9*1,pass,fail,0.1,natural,,1", "2*partly,pass,fail,,natural,,1", "1*1,pass,fail,0.1,truncated,,9",
	}
	const gates = "--max-fpr 0.15 --min-tpr 0.9"
	imported := []string{}
	return map[string]ordinaryState{
		"a file":           {header: header, rows: sound, says: "Of 3 judges, gpt-6-astra passed the fewest failed runs (2.5%) and claude-sonnet-5 the most (10%)."},
		"a study":          {header: header, rows: sound, commands: imported, says: "overrule errors gpt-6-astra"},
		"missing verdicts": {header: header, rows: lacking, says: "were all wrong, its FPR would be"},
		"traps":            {header: header + ",source", rows: withTraps, says: "not counting traps"},
		"traps in a study": {header: header + ",source", rows: withTraps, commands: imported, says: "Apart from these: 34 traps"},
		"traps among other sources": {
			header: header + ",source", rows: slices.Concat(suffixed(sound[:3], "pilot"), suffixed(sound[3:], ""), traps),
			says: "gpt-6-astra passed the fewest failed runs (2.5%)",
		},
		"kept runs": {
			header: header + ",source", rows: slices.Concat(suffixed(sound, "natural"), suffixed(sound, "kept"), traps),
			says: "FPR in training",
		},
		"a weighted sample": {header: header + ",inclusion_probability", rows: slices.Concat(suffixed(lacking[:4], "0.02"), suffixed(lacking[4:], "0.9")), says: "weighted"},
		"a hard set":        {header: header + ",selected_by", rows: suffixed(sound, "gpt-6-astra"), says: "In this hard set"},
		"no labels":         {header: header, rows: []string{"30*,pass,pass,0.9", "9*,fail,pass,0.1", "4*,timeout,fail,"}, says: "not known yet"},
		"no labels in a study": {
			header: header, rows: []string{"30*,pass,pass,0.9", "9*,fail,pass,0.1"}, commands: imported, says: ": overrule label\n",
		},
		"a calibrated threshold": {
			header: header + ",source", rows: withTraps, says: "tuned on the calibration tasks",
			commands: []string{"calibrate --judge reward-model --max-fpr 0.3"},
		},
		"a plan":        {header: header + ",source", rows: withTraps, commands: []string{"plan " + gates}, flags: "--planned", says: "Gate MISSED"},
		"gates met":     {header: header, rows: sound, flags: "--max-fpr 0.2 --min-tpr 0.8", says: "Gate met: --max-fpr 0.2 and --min-tpr 0.8 by all 3 judges."},
		"gates missed":  {header: header + ",source", rows: withTraps, flags: gates, says: "over all labelled runs, traps too"},
		"many warnings": {header: header + ",source,label_origin,weight", rows: useless, says: "more warnings"},
		"many warnings and gates": {
			header: header + ",source,label_origin,weight", rows: useless, flags: gates, says: "more warnings",
		},
		"all at once": {
			header: header + ",source,inclusion_probability", rows: suffixed(withTraps, "0.5"), flags: "--planned", says: "Gate MISSED",
			commands: []string{"calibrate --judge reward-model --max-fpr 0.3", "plan " + gates},
		},
		"several trials": {says: "70 runs of 70 tasks"},
	}
}

// enter makes the state in a new current folder, and returns the arguments that measure it.
func (s ordinaryState) enter(t *testing.T) []string {
	t.Helper()
	var table string
	if s.header == "" {
		table = "run_id,task_id,gt_success,judge,trial,verdict\n"
		for _, judge := range []string{"gpt-6-astra", "claude-sonnet-5", "reward-model"} {
			table += rows(40, "f", "{i},{i},0,"+judge+",1,fail") + rows(40, "f", "{i},{i},0,"+judge+",2,fail") +
				rows(len(judge), "f", "{i},{i},0,"+judge+",3,pass") + rows(30, "s", "{i},{i},1,"+judge+",1,pass")
		}
	} else {
		data, err := os.ReadFile(tableOfRows(t, s.header, s.rows...))
		must.Succeed(t, err)
		table = string(data)
	}
	t.Chdir(t.TempDir())
	writeFile(t, ".", "verdicts.csv", table)
	if s.commands == nil {
		return append(strings.Fields(s.flags), "verdicts.csv")
	}
	overrule(t, "init").exits(t, 0)
	overrule(t, "import", "verdicts.csv").exits(t, 0)
	for _, command := range s.commands {
		overrule(t, strings.Fields(command)...).exits(t, 0)
	}
	return strings.Fields(s.flags)
}

func TestScoreFits25LinesAndOpensAsTheReportDoes(t *testing.T) {
	const mostLines, columns = 25, 100
	caution := regexp.MustCompile(`\n+Caution: .*`)
	heading := regexp.MustCompile(`<h1>(.*)</h1>`)
	for name, state := range ordinaryStates() {
		t.Run(name, func(t *testing.T) {
			args := state.enter(t)
			score := overrule(t, append([]string{"score"}, args...)...)
			screen := score.stdout + score.stderr
			if score.code != exitDone && score.code != exitUnsound || !strings.Contains(screen, state.says) {
				t.Fatalf("exit %d, and the output should say %q:\n%s", score.code, state.says, screen)
			}
			piped := strings.TrimSuffix(screen, "\n")
			// A terminal wraps lines, and gets no caution that a warning repeats.
			onTerminal := lipgloss.Wrap(caution.ReplaceAllString(piped, ""), columns, "")
			for _, text := range []string{piped, onTerminal} {
				if lines := lipgloss.Height(text); lines > mostLines {
					t.Errorf("%d lines:\n%s", lines, text)
				}
			}

			headline, _, _ := strings.Cut(score.stdout, "\n")
			report := overrule(t, append([]string{"report"}, args...)...)
			if got := html.UnescapeString(heading.FindStringSubmatch(report.stdout)[1]); got != headline {
				t.Errorf("the report opens with\n%s\nand score with\n%s", got, headline)
			}
			if !strings.HasPrefix(report.stderr, headline) || strings.Count(report.stderr, "warning: ") > 3 {
				t.Errorf("the report does not say the headline and at most three warnings:\n%s", report.stderr)
			}
		})
	}
}

func TestTheHeadlineLeavesOutTrapsWhateverTheGroups(t *testing.T) {
	path := tableOfRows(t, "gt_success,source,agent,j_verdict", "1*0,natural,a,pass", "3*0,natural,b,fail", "4*0,truncated,a,pass")
	on(t, path, "score --by agent --format text").exits(t, 0).
		says(t, "j passed 25% of failed runs", "FPR and TPR by agent, counting traps", "100% (40-100)")
}

func TestScoreStaysShortWithManyJudgesAndGroups(t *testing.T) {
	table := "run_id,task_id,gt_success,judge,verdict\n"
	for _, judge := range strings.Fields(rows(100, "j", "{i}")) {
		table += rows(50, "f", "{i},{i},0,"+judge+",fail") + "p,p,0," + judge + ",pass\ns,s,1," + judge + ",pass\n"
	}
	r := onTable(t, table, "score", "--by", "task_id").exits(t, 0).says(t, "of 100 judges", "of 52 values")
	if lines := strings.Count(r.stdout+r.stderr, "\n"); lines > 40 {
		t.Errorf("%d lines:\n%s", lines, r.stdout)
	}
}

func TestTheAdviceToLabelGoesOnWithASampleThatExists(t *testing.T) {
	dir := studyOfRuns(t, "", `{"run_id":"1","instruction":"Save.","claimed":true}`, `{"run_id":"2","instruction":"Send.","claimed":false}`)
	t.Chdir(dir)
	overrule(t, "judge", "self-report").exits(t, 0)
	overrule(t, "label", "--name", "pilot", "--size", "1", "--format", "json").exits(t, 0)
	for _, command := range []string{"score", "report"} {
		r := overrule(t, command).exits(t, 0, "the sample that you drew: overrule label --name pilot\n")
		if text := r.stdout + r.stderr; strings.Contains(text, "--size") || strings.Contains(text, "more warning") {
			t.Errorf("%s advises a new size, or counts a warning that the headline has given:\n%s%s", command, r.stdout, r.stderr)
		}
	}
}
