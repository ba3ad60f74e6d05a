package measure

import (
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
)

func (r *Runs) trapPassed() finding.List {
	isTrap := traps(r.table)
	if isTrap == nil {
		return nil
	}
	// The & avoids a branch that the processor would often mispredict in a large table.
	count, examples := r.examples(func(row int) bool {
		return oneIf(isTrap(row))&oneIf(r.labels[row] == label.Yes) == 1
	})
	if count == 0 {
		return nil
	}
	return finding.List{withExamples(examples, finding.Newf(finding.TrapPassed,
		"a trap is cut short so that it fails, but the labels call %s successful, such as %s",
		counted(count, "trap"), examples[0]))}
}

func (r *Runs) splitOverlap() finding.List {
	given := r.table.Columns[table.Split]
	calibration, test := matching(given, table.Calibration), matching(given, table.Test)
	if calibration == nil && test == nil {
		return nil
	}
	var shared []string
	for task := range r.Tasks() {
		var inCalibration, inTest, byHash bool
		for _, row := range task {
			switch {
			case calibration.picks(int(row)):
				inCalibration = true
			case test.picks(int(row)):
				inTest = true
			default:
				byHash = true
			}
		}
		name := r.table.Value(table.TaskID, int(task[0]))
		if byHash && inCalibration != inTest {
			hashed := table.SplitOf(r.table.Seed, name)
			inCalibration = inCalibration || hashed == table.Calibration
			inTest = inTest || hashed == table.Test
		}
		if inCalibration && inTest {
			shared = append(shared, name)
		}
	}
	if len(shared) == 0 {
		return nil
	}
	slices.Sort(shared)
	return finding.List{finding.Newf(finding.SplitOverlap,
		"calibration and test share %s, so the test is not of unseen tasks: %s",
		counted(len(shared), "task"), shortList(shared))}
}

func (r *Runs) passWithoutActions() finding.List {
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
	return finding.List{withExamples(examples, finding.Newf(finding.PassWithoutActions,
		"the labels call %s successful in which the agent took no action, such as %s",
		counted(count, "run"), examples[0]))}
}

func doubtfulLabels(b Basis) (findings finding.List) {
	labelled := counted(b.Failed+b.Successful, "label")
	if b.ModelLabels > 0 {
		findings.Addf(finding.ModelLabels,
			"%d of %s came from a model, "+
				"so on those runs this measures agreement with that model",
			b.ModelLabels, labelled)
	}
	if b.AssumedLabels > 0 {
		findings.Addf(finding.AssumedLabels,
			"nothing checked that some traps really fail: that is assumed for %d of %s",
			b.AssumedLabels, labelled)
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

func (r *Runs) mixedPassRules() finding.List {
	rules := r.passRules()
	if len(rules) < 2 {
		return nil
	}
	return finding.List{finding.Newf(finding.MixedPassRules,
		"the labels were made under different rules for success, which are not comparable: %s",
		shortList(rules))}
}
