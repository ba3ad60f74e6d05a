package measure

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
)

// Measured is the runs, judges and options that a report used, to compare with a plan.
type Measured struct {
	Table     *table.Table
	Selection table.Selection
	Counting  Counting
	// Complete says that the report is of the planned kind, so it should have
	// all the planned groups and gates.
	Complete bool
	// Invalidated counts the trials that are set aside, by judge identity.
	Invalidated map[string]int
}

// Departures lists each way in which a measurement differs from the plan,
// whose runs had these labels. Without them, only the digest tells whether the runs are the same.
func (p *Plan) Departures(labels map[int64]label.Truth, m Measured) []string {
	runs := RunsOf(m.Table)
	var d departures
	d.selection(p.Runs.Selection, m.Selection)
	if labels != nil {
		d.runs(labels, runs)
	} else {
		d.digest(p.Runs, runs)
	}
	for _, rule := range runs.passRules() {
		if p.PassRule != "" && rule != p.PassRule {
			d.addf("labels follow pass rule %s, and the plan has rule %s", rule, p.PassRule)
		}
	}
	unplanned := slices.Clone(m.Table.Judges)
	for _, planned := range p.Judges {
		j := planned.findIn(m.Table)
		if j == nil {
			d.addf("%s was planned and is not shown", planned.Name)
			continue
		}
		unplanned = slices.DeleteFunc(unplanned, func(other *table.Judge) bool {
			return other == j
		})
		d.judge(planned, j)
		d.trials(p.Trials, j, runs.Unseen(j), m.Invalidated[j.Identity])
	}
	for _, j := range unplanned {
		// The baseline is no departure, nor is an earlier identity shown beside its present one.
		besidePresent := j.Name.HasVersion() && m.Table.Judge(j.Name.Present().String()) != nil
		if !j.Name.IsSelfReport() && !besidePresent {
			d.addf("%s is shown and was not planned", j.Name)
		}
	}
	d.counting(p.Counting, m)
	return d
}

// findIn finds the planned identity, by its own name if possible, or else
// whatever has taken that name.
func (p PlannedJudge) findIn(t *table.Table) *table.Judge {
	named := t.Judge(p.Name.String())
	if named != nil && named.Identity == p.Identity {
		return named
	}
	i := slices.IndexFunc(t.Judges, func(j *table.Judge) bool { return j.Identity == p.Identity })
	if i >= 0 && p.Identity != "" {
		return t.Judges[i]
	}
	return named
}

type departures []string

func (d *departures) addf(format string, args ...any) {
	*d = append(*d, fmt.Sprintf(format, args...))
}

// differ notes a flag whose value is not the planned one.
func (d *departures) differ(flag, planned, used string) {
	if planned != used {
		d.addf("%s is %s, and the plan has %s",
			flag, cmp.Or(used, "not given"), cmp.Or(planned, "none"))
	}
}

func (d *departures) selection(planned, used table.Selection) {
	d.differ("--set", planned.Set, used.Set)
	d.differ("--split", planned.Split, used.Split)
	d.differ("--pass-at", rateText(planned.PassAt), rateText(used.PassAt))
	where := func(s table.Selection) string { return strings.Join(Conditions(s.Where), " ") }
	d.differ("--where", where(planned), where(used))
}

// Conditions lists a selection's COLUMN=VALUE pairs in order.
func Conditions(where map[string][]string) (pairs []string) {
	for column, values := range where {
		for _, value := range values {
			pairs = append(pairs, column+"="+value)
		}
	}
	slices.Sort(pairs)
	return slices.Compact(pairs)
}

func (d *departures) runs(labels map[int64]label.Truth, runs *Runs) {
	added, changed := 0, 0
	for row, stored := range runs.table.Stored {
		then, planned := labels[stored]
		added += oneIf(!planned)
		changed += oneIf(planned && then != runs.Label(row))
	}
	if dropped := len(labels) - (runs.Len() - added); dropped > 0 {
		d.addf("%s left out", counted(dropped, "planned run"))
	}
	if added > 0 {
		d.addf("%s counted", counted(added, "unplanned run"))
	}
	if changed > 0 {
		d.addf("%s changed or set aside since the plan", counted(changed, "label"))
	}
}

func (d *departures) digest(planned PlannedRuns, runs *Runs) {
	if runs.digest() == planned.Digest {
		return
	}
	b := runs.Basis(0)
	d.addf("the runs differ from the planned ones in their ids, batches, labels or weights: "+
		"there are %d, of which %d failed and %d succeeded, and the plan has %d, %d and %d",
		b.Runs, b.Failed, b.Successful, planned.Count, planned.Failed, planned.Successful)
}

func (d *departures) judge(planned PlannedJudge, j *table.Judge) {
	if j.Identity != planned.Identity {
		settings := map[string]string{}
		maps.Copy(settings, planned.Settings)
		maps.Copy(settings, j.Settings)
		maps.DeleteFunc(settings, func(name, _ string) bool {
			return planned.Settings[name] == j.Settings[name]
		})
		changed := cmp.Or(strings.Join(slices.Sorted(maps.Keys(settings)), ", "), "identity")
		d.addf("%s is not the planned judge: it differs in %s", j.Name, changed)
	}
	// A calibrated threshold never sees the tasks that it is scored on, so a
	// plan may leave it open.
	if j.Threshold == nil || j.AtCalibratedThreshold() && planned.Threshold == nil {
		return
	}
	threshold := cmp.Or(planned.Threshold, new(j.DefaultThreshold()))
	d.differ("the threshold of "+j.Name.String(), rateText(threshold), rateText(j.Threshold))
}

func (d *departures) trials(planned int, j *table.Judge, runs *Runs, invalidated int) {
	if j.Name.IsSelfReport() {
		return
	}
	fewer, more := 0, 0
	for _, row := range runs.rows {
		from, to := j.Verdicts(int(row))
		fewer += oneIf(to-from < planned && runs.Label(int(row)) != label.Unknown)
		more += oneIf(to-from > planned)
	}
	if fewer > 0 {
		d.addf("%s has fewer trials than the planned %d on %s",
			j.Name, planned, counted(fewer, "run"))
	}
	if more > 0 {
		d.addf("%s has more trials than the planned %d on %s",
			j.Name, planned, counted(more, "run"))
	}
	if invalidated > 0 {
		d.addf("%s of %s invalidated", counted(invalidated, "trial"), j.Name)
	}
}

func (d *departures) counting(planned Counting, m Measured) {
	d.differ("--confidence", rateText(&planned.Confidence), rateText(&m.Counting.Confidence))
	for _, column := range m.Counting.By {
		if !planned.groupsBy(column) {
			d.addf("the figures by %s were not planned", column)
		}
	}
	if !m.Complete {
		return
	}
	for _, column := range planned.By {
		if !m.Counting.groupsBy(column) {
			d.addf("the planned figures by %s are not shown", column)
		}
	}
	d.differ("--max-fpr", rateText(planned.MaxFPR), rateText(m.Counting.MaxFPR))
	d.differ("--min-tpr", rateText(planned.MinTPR), rateText(m.Counting.MinTPR))
}

func rateText(rate *float64) string {
	if rate == nil {
		return ""
	}
	return fmt.Sprint(*rate)
}
