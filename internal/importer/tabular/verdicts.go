package tabular

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/verdict"
)

// verdictFields are the columns that one verdict is read from. Any may be nil.
type verdictFields struct {
	verdict, score, cost, cause, trial, threshold, leftOut, outdated, servedBy *field
	criteria, reason, tuned                                                    *field
	// scale is that of the column of verdicts.
	scale *verdictScale
	// empty is the cause that a verdict gets when its cells are empty.
	empty verdict.Cause
}

// hasText reports whether the row has a verdict, a score or answers to criteria.
func (v *verdictFields) hasText(in *boundBatch, row int) bool {
	return len(in.text(v.verdict, row))+len(in.text(v.score, row))+
		len(in.text(v.criteria, row)) > 0
}

// addVerdicts adds a batch's verdicts. It decides for each row whether it is wide or long,
// so that the order of rows with different keys does not matter. It runs concurrently with
// addRuns on a later batch, and so must not touch the builder's runs.
func (s *builder) addVerdicts(in *boundBatch) error {
	long := &verdictFields{
		verdict:   in.role[Verdict],
		score:     in.role[Score],
		cost:      in.role[Cost],
		cause:     in.role[Cause],
		trial:     in.role[Trial],
		threshold: in.role[Threshold],
		leftOut:   in.role[LeftOut],
		tuned:     in.role[Tuned],
		outdated:  in.role[Outdated],
		servedBy:  in.role[ServedBy],
		criteria:  in.role[Criteria],
		reason:    in.reason,
		scale:     s.verdictScaleOf(in, in.role[Verdict]),
		empty:     verdict.Blank,
	}
	name := in.role[Judge]
	isLong := func(row int) bool {
		return name.has(row) &&
			(long.verdict.has(row) || long.score.has(row) || in.wideJudges(row) == 0)
	}
	for _, w := range in.wide {
		if err := s.addWide(in, w, isLong); err != nil {
			return err
		}
	}
	if name == nil && long.verdict == nil && long.score == nil && !s.NeedCriteria {
		return nil
	}
	// Beside wide judges or in a file of labels, a plain "score" is seldom a judge's.
	isMapped := s.Columns[Verdict] != nil || s.Columns[Score] != nil
	isMeant := func(row int) bool {
		return name.has(row) || isMapped || !s.isLabels && in.wideJudges(row) == 0
	}
	unnamed := *long
	unnamed.empty = verdict.NotJudged
	adder := verdictAdder{builder: s, in: in, identity: in.role[Identity]}
	for row := range in.rows() {
		var err error
		if text := in.text(name, row); len(text) > 0 && isLong(row) {
			err = adder.add(text, long, row)
		} else if long.hasText(in, row) && isMeant(row) {
			in.file.firstNoJudge = cmp.Or(in.file.firstNoJudge, in.file.position(in.batch, row))
			err = adder.add([]byte(s.defaultJudgeName()), &unnamed, row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// defaultJudgeName names the judge of a table that has verdicts and no column of judges.
func (s *builder) defaultJudgeName() string {
	for _, role := range []Role{Verdict, Score} {
		if mapped := s.Columns[role]; mapped != nil {
			name, _, _ := wideColumn(mapped[0])
			return cmp.Or(name, strings.TrimSpace(mapped[0]))
		}
	}
	return string(Judge)
}

// wideJudges counts the judges that a row has a wide cell for.
func (r *boundBatch) wideJudges(row int) (n int) {
	for _, w := range r.wide {
		if w.has(row) {
			n++
		}
	}
	return n
}

func (s *builder) addWide(in *boundBatch, w *wideJudge, isLong func(int) bool) error {
	own := verdictFields{
		verdict:  w.verdict,
		score:    w.score,
		cost:     w.cost,
		criteria: w.criteria,
		trial:    in.role[Trial],
		scale:    s.verdictScaleOf(in, w.verdict),
		empty:    verdict.NotJudged,
	}
	alone := own
	alone.cost = cmp.Or(w.cost, in.role[Cost])
	name := []byte(w.name)
	adder := verdictAdder{builder: s, in: in, identity: in.role[Identity]}
	passedOver := false
	for row := range in.rows() {
		if !w.has(row) {
			continue
		}
		if isLong(row) {
			passedOver = passedOver || w.verdict.has(row)
			continue
		}
		from := &own
		if alone.cost != own.cost && in.wideJudges(row) == 1 {
			from = &alone
		}
		if err := adder.add(name, from, row); err != nil {
			return err
		}
	}
	if passedOver {
		s.warnings.Addf(finding.ColumnNotRead,
			"column %s is not read as a judge in rows that have their own judge and verdict",
			w.verdict.name)
	}
	if adder.last != nil && alone.cost != own.cost && len(in.wide) > 1 {
		s.warnings.Addf(finding.ColumnNotRead,
			"column %s is not read in rows with several judges: give each its own NAME_cost_usd",
			alone.cost.name)
	}
	for _, f := range []*field{w.verdict, w.score, w.cost} {
		if f != nil && adder.last != nil {
			s.judgeColumns[f.key] = true
		}
	}
	return nil
}

// verdictAdder adds a batch's verdicts to their judges.
type verdictAdder struct {
	*builder
	in       *boundBatch
	identity *field
	last     *judgeAnswers
}

func (v *verdictAdder) add(name []byte, from *verdictFields, row int) error {
	identity := v.in.text(v.identity, row)
	if v.last == nil || v.last.name != string(name) || v.last.identity != string(identity) {
		j, err := v.findOrAddJudge(name, identity, row)
		if err != nil {
			return err
		}
		v.last = j
	}
	return v.addVerdict(v.last, v.in, from, row)
}

func (v *verdictAdder) findOrAddJudge(name, identity []byte, row int) (*judgeAnswers, error) {
	if j := v.judges[judgeKey{string(name), string(identity)}]; j != nil {
		return j, nil
	}
	f := v.in.file
	here := f.position(v.in.batch, row)
	if !utf8.Valid(name) || !utf8.Valid(identity) {
		return nil, f.errorAt(here, "", "%w", errEncoding)
	}
	if len(v.judges) == maxJudges {
		return nil, f.errorAt(here, "", "the table has more than the limit of %d judges", maxJudges)
	}
	j := &judgeAnswers{judgeKey: judgeKey{string(name), string(identity)}}
	v.judges[j.judgeKey] = j
	return j, nil
}
