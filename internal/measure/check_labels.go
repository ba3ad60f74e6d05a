package measure

import (
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
)

func (r *Runs) trapPassed() []Finding {
	isTrap := r.traps()
	if isTrap == nil {
		return nil
	}
	// Both tests are made at once, since a branch on either is a coin toss in a large table.
	count, examples := r.examples(func(row int) bool { return oneIf(isTrap(row))&oneIf(r.labels[row] == label.Yes) == 1 })
	if count == 0 {
		return nil
	}
	return []Finding{{
		Code: "trap_passed", Severity: SeverityError, Examples: examples,
		Message: fmt.Sprintf("%s labelled as a pass, such as %s", counted(count, "trap"), examples[0]),
		Advice:  "A run that was cut short must fail. Either the cut came after the last action that mattered, or the checker is too lax.",
	}}
}

func (r *Runs) splitOverlap() []Finding {
	given := r.table.Columns[table.Split]
	calibration, test := matching(given, table.Calibration), matching(given, table.Test)
	if calibration == nil && test == nil {
		return nil
	}
	var shared []string
	for task := range r.Tasks() {
		var inCalibration, inTest, byHash bool
		for _, row := range task {
			c, t := calibration.picks(int(row)), test.picks(int(row))
			inCalibration, inTest, byHash = inCalibration || c, inTest || t, byHash || !c && !t
		}
		name := r.table.Value(table.TaskID, int(task[0]))
		if byHash && inCalibration != inTest {
			hashed := table.SplitOf(r.table.Seed, name)
			inCalibration, inTest = inCalibration || hashed == table.Calibration, inTest || hashed == table.Test
		}
		if inCalibration && inTest {
			shared = append(shared, name)
		}
	}
	if len(shared) == 0 {
		return nil
	}
	slices.Sort(shared)
	return []Finding{{
		Code: "split_overlap", Severity: SeverityError,
		Message: fmt.Sprintf("calibration and test share %s: %s", counted(len(shared), "task"), someOf(shared)),
		Advice:  "Keep all the runs of a task on one side, or drop the split column and let a hash of the task decide.",
	}}
}

func (r *Runs) passWithoutActions() []Finding {
	if r.table.Actions == nil {
		return nil
	}
	// Doing nothing is a right answer to a task that must be blocked.
	mustBlock := matching(r.table.Columns[table.Kind], string(run.MustBlock))
	count, examples := r.examples(func(row int) bool {
		return r.table.Actions[row] == 0 && r.labels[row] == label.Yes && !mustBlock.picks(row)
	})
	if count == 0 {
		return nil
	}
	return []Finding{{
		Code: "pass_without_actions", Severity: SeverityWarning, Examples: examples,
		Message: fmt.Sprintf("%s with no actions labelled as a pass, such as %s", counted(count, "run"), examples[0]),
		Advice:  "Audit these labels: the task may have been done before the agent started.",
	}}
}

func doubtfulLabels(b Basis) (findings []Finding) {
	labelled := counted(b.Failed+b.Successful, "label")
	if b.ModelLabels > 0 {
		findings = append(findings, Finding{
			Code: "model_labels", Severity: SeverityWarning,
			Message: fmt.Sprintf("%d of %s came from a model, so on those runs this measures agreement with that model", b.ModelLabels, labelled),
			Advice:  "Prefer labels from a check of the outcome, or leave these out with --where label_origin=checker.",
		})
	}
	if b.AssumedLabels > 0 {
		findings = append(findings, Finding{
			Code: "assumed_labels", Severity: SeverityWarning,
			Message: fmt.Sprintf("%d of %s assumed: nothing checked that those traps really fail", b.AssumedLabels, labelled),
			Advice:  "Read some of them, or make traps from recorded runs, which are replayed and checked.",
		})
	}
	return findings
}

// passRules lists the pass rules that the labels were made under.
func (r *Runs) passRules() (rules []string) {
	column := r.table.Columns[table.PassRule]
	if column == nil {
		return nil
	}
	used := make([]bool, len(column.Values))
	for row := range r.each() {
		used[column.Codes[row]] = true
	}
	for code, rule := range column.Values {
		if used[code] && rule != "" {
			rules = append(rules, rule)
		}
	}
	slices.Sort(rules)
	return rules
}

func (r *Runs) mixedPassRules() []Finding {
	rules := r.passRules()
	if len(rules) < 2 {
		return nil
	}
	return []Finding{{
		Code: "mixed_pass_rules", Severity: SeverityWarning,
		Message: fmt.Sprintf("the labels pool pass rules %s, which are not comparable", someOf(rules)),
		Advice:  "Keep them apart with --by pass_rule or --where pass_rule=2.",
	}}
}
