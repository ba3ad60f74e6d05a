package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/chart"
	"github.com/overrule/overrule/internal/show/document"
)

const criteriaKey = "A criterion's FPR: how often it was found met where its own label says not."

// rubricsOf lists the judges that were scored on criteria.
func rubricsOf(s *measure.Scores) []*measure.JudgeScore {
	return slices.DeleteFunc(slices.Clone(s.Judges), func(j *measure.JudgeScore) bool {
		return j.Criteria == nil
	})
}

// criteriaRows puts the most lenient criterion first, and those with no FPR last.
func criteriaRows(j *measure.JudgeScore) (rows []sliceRow) {
	for _, name := range sortedKeys(j.Criteria) {
		rows = append(rows, labelled(j.Criteria[name], name))
	}
	fpr := func(row sliceRow) float64 { return cmp.Or(row.slice.FPR, &estimate{Value: -1}).Value }
	slices.SortStableFunc(rows, func(a, b sliceRow) int { return cmp.Compare(fpr(b), fpr(a)) })
	return rows
}

// criterionCaveats follow a criterion's name.
var criterionCaveats = map[finding.Code]string{
	finding.PassesNoSuccess:    "is never found met where it is, so a low FPR says nothing good of it",
	finding.NoBetterThanChance: "is answered no better than chance on these runs",
	finding.EqualsLabel:        "equals its label on every run, and may be a copy of it",
}

// criteriaSentences name the criterion with the highest FPR, and any whose FPR would mislead.
func criteriaSentences(judge string, rows []sliceRow) []string {
	var sentences []string
	switch name, s := rows[0].labels[0], rows[0].slice; {
	case s.FPR == nil:
		sentences = append(sentences, judge+" answered on no run that misses a criterion: "+
			"their false pass rates are undefined.")
	case s.FP == 0:
		sentences = append(sentences, judge+" found no criterion met on a run that misses it.")
	default:
		runs := words.Counted(s.Failed.Answered, "run")
		if s.Weighted {
			runs += " (weighted)"
		}
		sentences = append(sentences, fmt.Sprintf("The highest FPR of %s is on %s. "+
			"Of %s where it is not met, the judge found it met in %s.",
			judge, name, runs, estimateInWords(s.FPR)))
	}
	for _, row := range rows {
		for _, code := range row.slice.Caveats {
			if phrase := criterionCaveats[code]; phrase != "" {
				sentences = append(sentences, "The criterion "+row.labels[0]+" "+phrase+".")
			}
		}
	}
	return sentences
}

// addBasisOfCriteria ends a result whose runs have no labels but those of criteria.
func (b *scoreBuilder) addBasisOfCriteria() {
	s := b.scores
	b.Notef("%s of %s. None has a label as a whole, so only the criteria are scored.",
		words.Counted(s.Runs, "run"), words.Counted(s.Tasks, "task"))
	b.Add(document.Note(intervalKey(s.Confidence)))
}

func (b *scoreBuilder) addCriteriaInAnswer() {
	for i, j := range rubricsOf(b.scores) {
		name, rows := b.names.Short(j.Name), criteriaRows(j)
		b.Headingf("Criteria of %s", name)
		addSentences(b.Blocks, criteriaSentences(name, rows))
		b.Add(rateTable("criterion", rows))
		if i == 0 {
			b.Add(document.Note(criteriaKey))
		}
	}
}

func (b *scoreBuilder) addCriteria() {
	for _, j := range rubricsOf(b.scores) {
		name, rows := b.names.Short(j.Name), criteriaRows(j)
		b.Headingf("Counts for the criteria of %s", name)
		b.Add(countTable("criterion", rows))
		addIfRows(b.Blocks, missingTable("criterion", rows), missingKey(" as met, or all as not met."))
		for _, column := range sortedKeys(j.CriteriaBy) {
			b.Headingf("Criteria of %s, by %s", name, column)
			b.Add(criteriaByTable(j, column, len(j.CriteriaBy[column])))
		}
	}
}

// criteriaByTable sets the criteria under each of a column's first values.
func criteriaByTable(j *measure.JudgeScore, column string, most int) *document.Table {
	t, order := &document.Table{}, criteriaRows(j)
	for _, value := range firstN(sortedValues(j.CriteriaBy[column]), most) {
		var rows []sliceRow
		for _, row := range order {
			rows = append(rows, labelled(j.CriteriaBy[column][value][row.labels[0]], row.labels...))
		}
		addGroup(t, orNone(value), sliceTable(errorColumns, rows, column+", criterion"))
	}
	padRows(t)
	return t
}

func (o *overview) criteria() *document.Section {
	s := newSection("criteria", "Criteria", "Which criteria of a rubric are lenient")
	for i, j := range rubricsOf(o.Score) {
		name, rows := o.names.Short(j.Name), criteriaRows(j)
		if i == 0 {
			s.Add(document.Note(criteriaKey))
		}
		addSentences(&s.Blocks, criteriaSentences(name, rows))
		c := &chart.Intervals{Title: "FPR of each criterion of " + name}
		for _, row := range rows {
			marked := chart.IntervalRow{Label: row.labels[0]}
			marked.Add(row.slice.FPR, estimateText(row.slice.FPR), 0)
			c.Rows = append(c.Rows, marked)
		}
		c.Scale(chart.ShareAxis(0, c.Extent()))
		s.Add(document.Intervals{Intervals: c}, sliceTable(errorColumns, rows, "criterion"))
		addIfRows(&s.Blocks, missingTable("criterion", rows))
		for _, column := range sortedKeys(j.CriteriaBy) {
			s.Add(criteriaByTable(j, column, mostGroups))
			addRestInJSON(&s.Blocks, len(j.CriteriaBy[column]), mostGroups)
		}
	}
	return s
}

// addCriteriaRows ends a finished sheet of scores with a row for each criterion, and for each of
// its groups. A further column names the criterion, and is empty in the rows of whole verdicts.
func addCriteriaRows(sheet *document.Sheet, s *measure.Scores) {
	var rows []sliceRow
	var names []string
	add := func(criteria map[string]*measure.Slice, labels ...string) {
		for _, name := range sortedKeys(criteria) {
			rows, names = append(rows, labelled(criteria[name], labels...)), append(names, name)
		}
	}
	for _, j := range s.Judges {
		add(j.Criteria, j.Name, "", "")
		for _, column := range sortedKeys(j.CriteriaBy) {
			for _, value := range sortedValues(j.CriteriaBy[column]) {
				add(j.CriteriaBy[column][value], j.Name, column, value)
			}
		}
	}
	if rows == nil {
		return
	}
	for i, row := range sheet.Rows {
		sheet.Rows[i] = append(row, "")
	}
	for i, row := range sliceSheet(rows).Rows {
		row = append(row, make([]any, len(sheet.Header)-len(row))...)
		sheet.AddRow(append(row, names[i])...)
	}
	sheet.Header = append(sheet.Header, "criterion")
}
