package measure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/overrule/overrule/internal/base/numeral"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/panel"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
)

// bookkeeping are the columns that say how a run was drawn or labelled, often because of a
// verdict, and nothing of the run itself.
var bookkeeping = []string{
	table.TaskID, table.Split, table.Stratum, table.FreshFor,
	table.LabelOrigin, table.LabelStatus, table.PassRule, table.ClaimReader,
}

// reasonNames are the usual names of a column that holds what a judge wrote, the shortest text first.
var reasonNames = []string{"reason", "rationale", "explanation", "reasoning", "reply"}

// patternColumns lists the columns that describe the runs, and apart from them those that are
// taken for copies of the judge's verdict. A copy of the label needs no rule, since runs are only
// compared with others of their label. Nor does an id, none of whose values has enough tasks.
func (r *Runs) patternColumns(j *table.Judge) (columns, copies []string) {
	for _, name := range r.table.ColumnNames() {
		parts := wordsOf(name)
		switch {
		case len(parts) == 0 || parts[0] == "gt" || slices.Contains(bookkeeping, name):
		case holdsAnswers(parts, j):
		case r.copiesVerdict(name, j):
			copies = append(copies, name)
		default:
			columns = append(columns, name)
		}
	}
	return columns, copies
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// answerNames are the usual names of the rest of what a judge answers.
var answerNames = []string{"verdict", "score", "confidence", "prob", "probability", "logprob"}

// holdsAnswers reports whether a column's name says that the judge filled it. One such as
// stop_reason is about the run.
func holdsAnswers(name []string, j *table.Judge) bool {
	whose, what := name[:len(name)-1], name[len(name)-1]
	if slices.Contains(whose, "judge") || slices.Equal(whose, wordsOf(j.Name.String())) {
		return slices.Contains(reasonNames, what) || slices.Contains(answerNames, what)
	}
	return len(whose) == 0 && slices.Contains(reasonNames, what)
}

// ReasonsColumn finds the column, such as NAME_reason, that holds a judge's reasons, or nil.
func ReasonsColumn(t *table.Table, j *table.Judge) *table.Column {
	for _, what := range reasonNames {
		for _, name := range t.ColumnNames() {
			if slices.Equal(wordsOf(name), append(wordsOf(j.Name.String()), what)) {
				return t.Columns[name]
			}
		}
	}
	return nil
}

// verdictWords are found in the names and values of columns that are about a verdict.
var verdictWords = strings.Fields(`verdict judge judged judgement judgment pred predicted prediction
	decision score grade reward result outcome correct incorrect right wrong agree agrees disagree
	match pass passed fail failed success failure accept accepted reject rejected good bad
	true false yes no y n tp fp tn fn`)

// copiesVerdict reports whether a column gives away the verdict, or whether it is right, on every
// run. A cause that never fails does so too, so the column must also read like a verdict.
func (r *Runs) copiesVerdict(name string, j *table.Judge) bool {
	column := r.table.Columns[name]
	isVerdictWord := func(word string) bool { return slices.Contains(verdictWords, word) }
	numbers, numeric := r.numbersIn(column)
	readsLikeOne := numeric || slices.ContainsFunc(wordsOf(name), isVerdictWord) ||
		!slices.ContainsFunc(column.Values, func(value string) bool {
			return value != "" && !slices.ContainsFunc(wordsOf(value), isVerdictWord)
		})
	if !readsLikeOne {
		return false
	}
	voted := r.Keep(func(row int) bool {
		_, isNumber := numbers[column.Codes[row]]
		return panel.VoteOf(j, row) != verdict.Missing && isNumber == numeric
	})
	passed := func(row int) bool { return panel.VoteOf(j, row) == verdict.Pass }
	right := func(row int) bool { return passed(row) == (r.Label(row) == label.Yes) }
	if numeric {
		value := func(row int) float64 { return numbers[column.Codes[row]] }
		return voted.separates(value, passed) || voted.separates(value, right)
	}
	return voted.determines(column, passed) || voted.determines(column, right)
}

// determines reports whether a column's values recur, and each goes with only one answer of a
// test that gives both.
func (r *Runs) determines(column *table.Column, test rowTest) bool {
	answers := map[int32]bool{}
	for row := range r.each() {
		if answer, seen := answers[column.Codes[row]]; seen && answer != test(row) {
			return false
		}
		answers[column.Codes[row]] = test(row)
	}
	yes := r.count(test)
	return 0 < yes && yes < r.Len() && 2*len(answers) <= r.Len()
}

// separates reports whether some threshold on a value gives the answers of a test that gives both.
func (r *Runs) separates(value func(row int) float64, test rowTest) bool {
	low, high := [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	for row := range r.each() {
		i := oneIf(test(row))
		low[i], high[i] = min(low[i], value(row)), max(high[i], value(row))
	}
	return low[0] <= high[0] && low[1] <= high[1] && (high[0] < low[1] || high[1] < low[0])
}

// numbersIn reads the numbers among these runs' values in a column, by code. A few other values,
// such as "n/a", are taken for unknown numbers. With more, the column is not numeric.
func (r *Runs) numbersIn(column *table.Column) (numbers map[int32]float64, numeric bool) {
	var codes []int32
	var texts []string
	seen := map[int32]bool{0: true}
	for row := range r.each() {
		if code := column.Codes[row]; !seen[code] {
			seen[code], codes, texts = true, append(codes, code), append(texts, column.Values[code])
		}
	}
	numbers = map[int32]float64{}
	for i, value := range numeral.ParseColumn(texts) {
		if !math.IsNaN(value) {
			numbers[codes[i]] = value
		}
	}
	if len(numbers) == 0 || 4*(len(codes)-len(numbers)) > len(numbers) {
		return nil, false
	}
	return numbers, true
}

const (
	// mostValues is how many of a column's commonest values are tried.
	mostValues = 30
	// mostLevels is how many different numbers a column may hold before it is taken for a quantity.
	mostLevels = 8
)

// idWords end the names of columns whose numbers measure nothing.
var idWords = []string{"id", "idx", "index", "uid", "uuid", "key", "row", "seed"}

func (r *Runs) columnFeatures(names []string) (features []feature) {
	for _, name := range names {
		column, parts := r.table.Columns[name], wordsOf(name)
		numbers, _ := r.numbersIn(column)
		if len(numbers) <= mostLevels || slices.Contains(idWords, parts[len(parts)-1]) {
			features = append(features, r.valueFeatures(name, column)...)
			continue
		}
		quantity := func(row int) (float64, bool) {
			value, known := numbers[column.Codes[row]]
			return value, known
		}
		phrase := func(relation, cut string) string {
			return fmt.Sprintf("has %s of %s %s", name, relation, cut)
		}
		f := feature{kind: ColumnFeature, subject: "column " + name}
		features = append(features, r.cuts(f, quantity, phrase)...)
	}
	return features
}

func (r *Runs) valueFeatures(name string, column *table.Column) (features []feature) {
	// Values are ranked by their tasks, so that one large task does not crowd out the others.
	tasks := map[int32]int{}
	for value, group := range r.By(column) {
		if value != "" && len(group.ends) >= fewestPatternTasks {
			tasks[column.Codes[group.rows[0]]] = len(group.ends)
		}
	}
	order := func(a, b int32) int { return cmp.Compare(column.Values[a], column.Values[b]) }
	for _, code := range commonest(tasks, mostValues, order) {
		value := column.Values[code]
		features = append(features, feature{
			kind: ColumnFeature, subject: "column " + name,
			has: "has " + name + "=" + value, lacks: "lacks " + name + "=" + value,
			sideOf: func(row int) side { return sideIf(column.Codes[row] == code) },
		})
	}
	return features
}
