package tabular

import (
	"math"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/numeral"
	"github.com/overrule/overrule/internal/data/verdict"
)

// ParseCriteria reads an object with a value for each criterion, as JSON or Python writes it.
// Text that is no such object is kept as it came, for whoever scores criteria to refuse.
func ParseCriteria(text string) verdict.Criteria {
	text = strings.TrimSpace(text)
	if word := ParseWord(text); word == Empty || word == NoAnswer {
		return ""
	}
	object := text
	if !strings.Contains(text, `"`) {
		object = strings.ReplaceAll(text, "'", `"`)
	}
	row := &batch{data: []byte(object)}
	if end, err := row.addObject([]byte(object), 0, 1); err != nil || end < len(object) {
		return verdict.Criteria(text)
	}
	values := map[string]any{}
	for _, f := range row.fields {
		values[f.name] = criterionValue(string(row.text(f, 0)))
	}
	return verdict.CriteriaOf(values)
}

// OneCriterion is [ParseCriteria] for a criterion that has a column of its own.
func OneCriterion(name, text string) verdict.Criteria {
	return verdict.CriteriaOf(map[string]any{name: criterionValue(text)})
}

// criterionValue is true, false or nil, or else the value as it came.
func criterionValue(text string) any {
	switch normalise(text) {
	case "met":
		return true
	case "not_met", "unmet":
		return false
	}
	if word := ParseWord(text); word == Pass || word == Fail {
		return word == Pass
	} else if word != Unrecognised {
		return nil
	}
	if n, err := numeral.Parse([]byte(text), true); err == nil && !math.IsInf(n, 0) {
		return n
	}
	if value := jsontext.Value(text); strings.ContainsAny(text[:1], "{[") && value.IsValid() {
		return value
	}
	return text
}

// SplitCriterion takes apart a column such as "gt_criteria.done", which is how pandas and Parquet
// flatten an object. Object is normalised, and criterion is empty for a column with no dot.
func SplitCriterion(column string) (object, criterion string) {
	dot := strings.LastIndexByte(column, '.')
	if dot < 0 {
		return normalise(column), ""
	}
	object, criterion = column[:dot], strings.TrimSpace(column[dot+1:])
	// After "Criteria.", capitals are only style.
	if !strings.HasSuffix(object, string(Criteria)) {
		criterion = strings.ToLower(criterion)
	}
	return normalise(object), criterion
}

// holdsAnswers tells a rubric's answers from other things that are called criteria, such as its
// questions. A number counts, so that a scale from 1 to 5 is refused and its 1 is never a pass.
func holdsAnswers(c verdict.Criteria) bool {
	values, unanswered := c.Values(), 0
	for _, value := range values {
		switch value.(type) {
		case bool, float64:
			return true
		case nil:
			unanswered++
		}
	}
	return unanswered > 0 && unanswered == len(values)
}

// ReadsAsAnswers reports whether a long row's cell would be taken for its judge's answers.
func ReadsAsAnswers(column, text string) bool {
	switch object, criterion := SplitCriterion(column); {
	case object != string(Criteria) || text == "":
		return false
	case criterion != "":
		return holdsAnswers(OneCriterion(criterion, text))
	}
	return holdsAnswers(ParseCriteria(text))
}
