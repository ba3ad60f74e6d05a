package tabular

import (
	"slices"
	"strings"
	"unicode"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/table"
)

// Role is what a column means, by the name that --col knows it by.
type Role string

// The roles that describe a run.
const (
	Run          Role = "run"
	Task         Role = "task"
	Agent        Role = "agent"
	Batch        Role = "batch"
	Truth        Role = "truth"
	Grade        Role = "gt_reward"
	Source       Role = "source"
	Probability  Role = "probability"
	Split        Role = "split"
	SelectedBy   Role = "selected_by"
	Claimed      Role = "claimed"
	Achieved     Role = "achieved"
	Verified     Role = "verified"
	Kind         Role = "kind"
	Expected     Role = "expected"
	FinalMessage Role = "final_message"
	Length       Role = "length"
	LabelStatus  Role = table.LabelStatus
	LabelOrigin  Role = table.LabelOrigin
	PassRule     Role = table.PassRule
	ClaimReader  Role = table.ClaimReader
	Stratum      Role = table.Stratum
	FreshFor     Role = table.FreshFor
	Parent       Role = "parent_run"
	Actions      Role = "action_count"
	Set          Role = "from_set"

	CriteriaLabels Role = table.CriteriaLabels
)

// The roles that describe one verdict on a run.
const (
	Judge     Role = "judge"
	Trial     Role = "trial"
	Verdict   Role = "verdict"
	Score     Role = "score"
	Cause     Role = "cause"
	Identity  Role = "identity"
	Cost      Role = "cost_usd"
	Threshold Role = "judge_threshold"
	LeftOut   Role = "used_in_calibration"
	Tuned     Role = "used_in_tuning"
	Outdated  Role = "judge_outdated"
	ServedBy  Role = "served_by"
	Criteria  Role = "criteria"
)

var (
	// keyRoles tell apart runs that have the same id.
	keyRoles = [...]Role{Task, Agent, Batch}
	// factRoles have one value a run.
	factRoles = []Role{
		Truth, Grade, Source, Probability, Split, SelectedBy, Claimed, Achieved,
		Verified, Kind, Expected, FinalMessage, Length,
		LabelStatus, LabelOrigin, PassRule, ClaimReader, Stratum, FreshFor, Parent, Actions, Set,
		CriteriaLabels,
	}
	// compositeRoles may be mapped to several columns.
	compositeRoles = []Role{Run, Task, Agent, Batch, Source, Judge, Identity}

	verdictRoles = []Role{
		Judge, Trial, Verdict, Score, Cause, Identity, Cost, Threshold, LeftOut, Outdated, ServedBy,
		Criteria, Tuned,
	}
	allRoles = slices.Concat([]Role{Run}, keyRoles[:], factRoles, verdictRoles)
)

// Column is the role's default column.
func (r Role) Column() string {
	switch r {
	case Run:
		return table.RunID
	case Task:
		return table.TaskID
	case Truth:
		return table.GroundTruth
	case Length:
		return table.RunLength
	case Probability:
		return "inclusion_probability"
	}
	return string(r)
}

// RoleOf finds the role whose default column has this name, in any spelling. A column
// "criteria" may be about anything, so only its cells can give it that role.
func RoleOf(column string) (Role, bool) {
	key := normalise(column)
	i := slices.IndexFunc(allRoles, func(r Role) bool { return r.Column() == key })
	if i < 0 || allRoles[i] == Criteria {
		return "", false
	}
	return allRoles[i], true
}

func (r Role) describesVerdict() bool { return slices.Contains(verdictRoles, r) }

// Mapping gives roles other columns than their defaults. Where a role has
// several, their texts together are its value.
type Mapping map[Role][]string

// ParseMapping reads the values of --col, each ROLE=COLUMN or ROLE=A+B.
func ParseMapping(flags []string) (Mapping, error) {
	m := Mapping{}
	for _, flag := range flags {
		name, text, _ := strings.Cut(flag, "=")
		columns := strings.Split(text, "+")
		isBlank := func(column string) bool { return normalise(column) == "" }
		if slices.ContainsFunc(columns, isBlank) {
			return nil, bad.Errorf("--col is %q: write it as ROLE=COLUMN, such as truth=gold", flag)
		}
		role, isDefault := RoleOf(name)
		if !isDefault {
			role = Role(normalise(name))
		}
		switch {
		case !slices.Contains(allRoles, role):
			return nil, bad.Errorf("--col is %q, and there is no role %q; the roles are: %s",
				flag, name, joinRoles(allRoles))
		case m[role] != nil && !slices.Equal(m[role], columns):
			return nil, bad.Errorf(
				"--col gives the role %s twice; for a key of two columns write %s=A+B", role, role)
		case len(columns) > 1 && !slices.Contains(compositeRoles, role):
			return nil, bad.Errorf("--col is %q: the role %s takes one column", flag, role)
		}
		m[role] = columns
	}
	return m, nil
}

// keys returns the normalised names of a role's columns. A mapped column keeps its default
// role only if both roles describe the run: after run=task_id the column is still the
// task, but after judge=agent it is no longer the agent.
func (m Mapping) keys(role Role) []string {
	if columns := m[role]; columns != nil {
		keys := make([]string, len(columns))
		for i, column := range columns {
			keys[i] = normalise(column)
		}
		return keys
	}
	for other := range m {
		if (role.describesVerdict() || other.describesVerdict()) &&
			slices.Contains(m.keys(other), role.Column()) {
			return nil
		}
	}
	return []string{role.Column()}
}

// isMapped reports whether the column of that normalised name was given a role.
func (m Mapping) isMapped(key string) bool {
	for role := range m {
		if slices.Contains(m.keys(role), key) {
			return true
		}
	}
	return false
}

// recognises reports whether a column of that name means anything.
func (o *Options) recognises(column string) bool {
	_, isRole := RoleOf(column)
	_, _, isJudge := wideColumn(column)
	return isRole || isJudge || o.Columns.isMapped(normalise(column))
}

// wideColumn splits NAME_verdict, NAME_score or NAME_cost_usd. A column that starts
// with gt_ is ground truth, and never a judge.
func wideColumn(column string) (judge string, role Role, ok bool) {
	column = strings.TrimSpace(column)
	for _, role := range []Role{Verdict, Score, Cost} {
		cut := len(column) - len(role) - 1
		if cut > 0 && isWordSeparator(rune(column[cut])) &&
			normalise(column[cut:]) == string(role) {
			judge = strings.TrimRightFunc(column[:cut], isWordSeparator)
			return judge, role, judge != "" && !strings.HasPrefix(normalise(column), "gt_")
		}
	}
	return "", "", false
}

// normalise gives a column's key, which is the same for "Run ID", "run-id" and "run_id".
func normalise(column string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(column), isWordSeparator), "_")
}

func isWordSeparator(r rune) bool { return r == '_' || r == '-' || unicode.IsSpace(r) }
