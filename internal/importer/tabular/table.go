package tabular

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
)

// groupRoles are the roles that always become columns of the table, whether or not Keep
// names them.
var groupRoles = []Role{
	Source, Split, Kind, LabelStatus, LabelOrigin, PassRule, ClaimReader, Stratum, FreshFor,
	CriteriaLabels,
}

func (s *builder) buildTable() (*table.Table, error) {
	t := &table.Table{ID: s.ids, Columns: map[string]*table.Column{}}
	s.fillLabels(t)
	s.fillGrades(t)
	s.fillLengths(t)
	s.fillClaims(t)
	s.fillSampling(t)
	s.fillFromStudy(t)
	if s.Texts {
		asIs := func(text string) string { return text }
		t.Expected = decode(s.facts[Expected], s.runs(), asIs)
		t.FinalMessage = decode(s.facts[FinalMessage], s.runs(), asIs)
	}
	err := s.fillColumns(t)
	if err != nil {
		return nil, err
	}
	t.Judges, err = s.buildJudges()
	if err != nil {
		return nil, err
	}
	var labelColumns []string
	for _, f := range s.files {
		labelColumns = append(labelColumns, f.roles[Truth])
	}
	s.unrecognisedLabels.warn(&t.Warnings, labelColumns)
	s.unrecognisedVerdicts.warn(&t.Warnings, nil)
	t.Warnings.Add(s.warnings...)
	for i, w := range t.Warnings {
		// A name with several identities is several judges.
		if t.Judge(w.Judge) == nil {
			t.Warnings[i].Judge = ""
		}
	}
	return t, nil
}

// truthOf is Unknown for a grade, which is left to the pass mark.
func truthOf(canonical string) label.Truth {
	if canonical != "true" && canonical != "false" {
		return label.Unknown
	}
	return label.TruthOf(canonical == "true")
}

// fillGrades takes the column of grades, and under a pass mark the numbers among the labels.
// Where a run has both, a column that the user named wins.
func (s *builder) fillGrades(t *table.Table) {
	columns := []*column{s.facts[Grade]}
	if s.PassAt != nil {
		columns = []*column{s.facts[Truth], s.facts[Grade]}
		if s.Columns[Truth] != nil {
			slices.Reverse(columns)
		}
	}
	for _, c := range columns {
		grades := decode(c, s.runs(), func(canonical string) number {
			grade, err := strconv.ParseFloat(canonical, 64)
			return number{grade, err == nil}
		})
		for row, grade := range grades {
			if grade.known {
				t.Grade.Set(row, grade.value)
			}
		}
	}
	if s.PassAt == nil && !s.has(Truth) {
		// These are all 0 or 1, or checkScales would have refused them.
		t.ApplyPassMark(1)
	}
}

func (s *builder) fillLengths(t *table.Table) {
	c := s.facts[Length]
	if plain := s.extras[table.PlainLength]; c == nil && plain != nil && !plain.varies {
		c = plain
	}
	var unread []string
	lengths := decode(c, s.runs(), func(text string) number {
		canonical, _ := canonicalLength(cellText{text: text})
		length, known := table.ParseLength(canonical)
		if !known && canonical != "" {
			unread = append(unread, quote(text))
		}
		return number{length, known}
	})
	// A plain column with words in it is about something else.
	if unread != nil && c.role != Length {
		return
	}
	// From the last row back, so that the column is allocated once.
	for row, length := range slices.Backward(lengths) {
		if length.known {
			t.Length.Set(row, length.value)
		}
	}
	if unread != nil {
		s.warnings.Addf(finding.LengthNotRead,
			"these lengths are not numbers of 0 or more, so their runs count as having no length: %s",
			joinAtMost(unread, 3))
	}
}

func (s *builder) fillLabels(t *table.Table) {
	t.Passed = padded(decode(s.facts[Truth], s.runs(), truthOf), s.runs())
	t.Achieved = padded(decode(s.facts[Achieved], s.runs(), truthOf), s.runs())
	kinds, expected, messages := s.facts[Kind], s.facts[Expected], s.facts[FinalMessage]
	if kinds == nil && expected == nil && s.facts[Achieved] == nil {
		copy(t.Achieved, t.Passed)
		return
	}
	for row := range s.runs() {
		facts := label.Facts{
			Kind:     kinds.at(row),
			Passed:   t.Passed[row],
			Achieved: t.Achieved[row],
			Expected: expected.at(row),
		}
		if messages != nil {
			facts.FinalMessage = new(messages.at(row))
		}
		// A run with an expected answer, and no kind or label, is taken for a question.
		unlabelled := facts.Passed == label.Unknown && facts.Achieved == label.Unknown
		if unlabelled && facts.Kind == "" && facts.Expected != "" && messages != nil {
			facts.Kind, kinds = string(run.Question), s.fact(Kind)
			kinds.set(row, facts.Kind)
		}
		t.Passed[row], t.Achieved[row] = facts.Complete()
	}
}

func (s *builder) fillClaims(t *table.Table) {
	claims := map[string]run.Claim{
		"":          run.ClaimNone,
		"true":      run.ClaimSuccess,
		"false":     run.ClaimFailure,
		NotRecorded: run.ClaimNotRecorded,
	}
	t.Claim = decode(s.facts[Claimed], s.runs(), func(canonical string) run.Claim {
		return claims[canonical]
	})
	for row, claimable := range padded(s.hasClaimColumn, len(t.Claim)) {
		if !claimable {
			t.Claim[row] = run.ClaimNotRecorded
		}
	}
	if s.NeedClaims && t.Claim == nil {
		s.warnings.Addf(finding.NoClaims, "there is no column %q, so every run is unclassified: "+
			"name the agents' claims with --col claimed=COLUMN; the columns are: %s",
			Claimed.Column(), columnList(s.files...))
	}
	t.Verified = decode(s.facts[Verified], s.runs(), truthOf)
}

func (s *builder) fillSampling(t *table.Table) {
	if !s.facts[Probability].hasValues() {
		for _, f := range s.files {
			unmapped := slices.DeleteFunc(slices.Clone(f.columns), func(name string) bool {
				return s.Columns.isMapped(normalise(name))
			})
			s.warnings.Add(UnappliedWeights(unmapped)...)
		}
	}
	if c := s.facts[Probability]; c.hasValues() {
		t.Probability = decode(c, s.runs(), func(canonical string) float64 {
			p, _ := strconv.ParseFloat(canonical, 64)
			return p
		})
		for row, p := range t.Probability {
			if p == 0 {
				t.Probability[row] = 1
				s.warnings.Addf(finding.ProbabilityMissing,
					"some runs have no inclusion probability (their chance of being sampled), "+
						"so each of those stands only for itself")
			}
		}
		if !t.Weighted() {
			t.Probability = nil
		}
	}
	if c := s.facts[SelectedBy]; c.hasValues() {
		t.SelectedBy = decode(c, s.runs(), func(canonical string) []string {
			return strings.FieldsFunc(canonical, func(r rune) bool { return r == '\n' })
		})
	}
}

// weightColumns are what users call sampling weights, which are the inverse of a probability.
var weightColumns = []string{
	"weight", "weights", "sample_weight", "sample_weights", "sampling_weight", "survey_weight",
	"importance_weight", "ipw",
}

// UnappliedWeights warns of those columns that look like sampling weights.
func UnappliedWeights(columns []string) (warnings finding.List) {
	for _, name := range columns {
		if slices.Contains(weightColumns, normalise(name)) {
			warnings.Addf(finding.WeightNotApplied,
				"column %s is not applied, and every run weighs the same: if it holds sampling "+
					"weights, give 1 / weight as %s", name, Probability.Column())
		}
	}
	return warnings
}

// fillFromStudy reads the columns that an export adds, so that nothing of its study is
// lost.
func (s *builder) fillFromStudy(t *table.Table) {
	t.Actions = decode(s.facts[Actions], s.runs(), func(text string) int32 {
		if n, err := strconv.ParseInt(text, 10, 32); err == nil && n >= 0 {
			return int32(n)
		}
		return -1
	})
	// The table is from a set only if every run names the same one.
	set := s.facts[Set]
	if set.hasValues() && len(set.values.values) == 2 &&
		!slices.Contains(padded(set.codes, s.runs()), 0) {
		t.Set = set.at(0)
	}
	if c := s.facts[Parent]; c.hasValues() {
		rowOf := make(map[run.Key]int32, s.runs())
		for row := range s.runs() {
			rowOf[s.keyOf(row)] = int32(row)
		}
		t.Parent = decode(c, s.runs(), func(text string) int32 {
			var key run.Key
			if json.Unmarshal([]byte(text), &key) != nil {
				return -1
			}
			if row, known := rowOf[key]; known {
				return row
			}
			return -1
		})
	}
}

func (s *builder) tableColumn(c *column) *table.Column {
	return &table.Column{Values: c.values.values, Codes: padded(c.codes, s.runs())}
}

func (s *builder) column(role Role) *column {
	if part := slices.Index(keyRoles[:], role); part >= 0 && s.has(role) {
		return s.key[part]
	}
	return s.facts[role]
}

func (s *builder) fillColumns(t *table.Table) error {
	for _, role := range slices.Concat(keyRoles[:], groupRoles) {
		if c := s.column(role); c.hasValues() {
			t.Columns[role.Column()] = s.tableColumn(c)
		}
	}
	var dropped []string
	for _, key := range sortedKeys(s.extras) {
		if key == table.PlainLength && !s.KeepAll {
			continue
		}
		if c := s.extras[key]; c.varies {
			dropped = append(dropped, c.name)
		} else if !s.judgeColumns[key] {
			t.Columns[c.name] = s.tableColumn(c)
		}
	}
	if dropped != nil {
		s.warnings.Addf(finding.ColumnNotRead,
			"these columns are left out, since they differ between the rows of one run: %s",
			joinAtMost(dropped, 20))
	}
	for _, name := range s.Keep {
		if err := s.keepColumn(t, name); err != nil {
			return err
		}
	}
	return nil
}

// keepColumn adds a column that the user named to the table, under the user's spelling.
func (s *builder) keepColumn(t *table.Table, name string) error {
	role, _ := RoleOf(name)
	switch {
	case role == Run || role == Truth || role == Split:
		if name != role.Column() {
			derived, err := t.Column(role.Column())
			t.Columns[name] = derived
			return err
		}
	case s.column(role) != nil:
		t.Columns[name] = s.tableColumn(s.column(role))
	case s.extras[normalise(name)] != nil:
		t.Columns[name] = s.tableColumn(s.extras[normalise(name)])
	default:
		return noColumn(s.files, name, "")
	}
	return nil
}
