package tabular

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/base/numeral"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
)

// cellText is a cell's text, with the settings that affect its meaning.
type cellText struct {
	text         string
	decimalComma bool
	forClaims    bool
	// graded means that there is a pass mark, so that 0 and 1 are grades too.
	graded bool
}

var errUnrecognised = errors.New("unrecognised")

// canonicalisers check and normalise the values of the roles that are more than plain
// text.
var canonicalisers = map[Role]func(cellText) (string, error){
	Truth:       canonicalLabel,
	Grade:       canonicalGrade,
	Achieved:    canonicalTruth,
	Verified:    canonicalTruth,
	Claimed:     canonicalClaim,
	Probability: canonicalProbability,
	Length:      canonicalLength,
	SelectedBy:  canonicalList,
	Kind:        canonicalKind,
	Split:       canonicalSplit,
	LabelStatus: canonicalStatus,
}

// canonicalLabel is canonicalTruth, except that under a pass mark every number is a grade.
func canonicalLabel(s cellText) (string, error) {
	if grade, err := canonicalGrade(s); s.graded && (grade != "" || err != nil) {
		return grade, err
	}
	return canonicalTruth(s)
}

// canonicalGrade is empty for text that is no finite number.
func canonicalGrade(s cellText) (string, error) {
	grade, err := numeral.Parse([]byte(s.text), s.decimalComma)
	if errors.Is(err, numeral.ErrNotNumber) || math.IsInf(grade, 0) {
		return "", nil
	}
	return strconv.FormatFloat(grade, 'g', -1, 64), err
}

// canonicalTruth keeps a number other than 0 and 1, for checkScales to refuse.
func canonicalTruth(s cellText) (string, error) {
	switch word := ParseWord(s.text); {
	case s.text[0] == '{' || s.text[0] == '[':
		return "", errors.New("the cell holds a list or an object: " +
			`the table needs one object a row, as pandas writes with orient="records"`)
	case word == Unrecognised:
		if grade, err := canonicalGrade(s); grade != "" || err != nil {
			return grade, err
		}
		return "", errUnrecognised
	case word == Pass || word == Fail:
		return strconv.FormatBool(word == Pass), nil
	}
	return "", nil
}

func canonicalClaim(s cellText) (string, error) {
	if normalise(s.text) == NotRecorded {
		return NotRecorded, nil
	}
	return canonicalTruth(s)
}

func canonicalProbability(s cellText) (string, error) {
	if ParseWord(s.text) == Empty {
		return "", nil
	}
	// Below this, a weight's square would swamp every other in a sum.
	const least = 1e-12
	p, err := numeral.Parse([]byte(s.text), true)
	if err != nil || p < least || p > 1 {
		return "", fmt.Errorf(
			"%s is not an inclusion probability: give a number above 0 and at most 1",
			quote(s.text))
	}
	return strconv.FormatFloat(p, 'g', -1, 64), nil
}

// canonicalLength keeps text that is no length, so that the runs can still be grouped by it.
func canonicalLength(s cellText) (string, error) {
	if ParseWord(s.text) == Empty {
		return "", nil
	}
	if numeral.HasThousands(s.text) && !s.decimalComma {
		return strings.ReplaceAll(s.text, ",", ""), nil
	}
	if length, err := numeral.Parse([]byte(s.text), s.decimalComma); err == nil {
		return strconv.FormatFloat(length, 'f', -1, 64), nil
	}
	return s.text, nil
}

// canonicalList reads a JSON list, a Python list, or names between commas,
// semicolons or bars, and gives them sorted, one a line.
func canonicalList(s cellText) (string, error) {
	var names []string
	if ParseWord(s.text) == Empty {
		return "", nil
	} else if s.text[0] == '{' {
		return "", errors.New("the cell holds an object: give a list of names")
	} else if json.Unmarshal([]byte(s.text), &names) != nil {
		// NumPy prints a list with no commas.
		items := strings.ReplaceAll(strings.Trim(s.text, "[]"), "' '", "','")
		names = strings.FieldsFunc(items, func(r rune) bool {
			return strings.ContainsRune(",;|\n", r)
		})
	}
	for i, name := range names {
		names[i] = strings.Trim(name, " \t\r\n'\"")
	}
	slices.Sort(names)
	return strings.TrimSpace(strings.Join(slices.Compact(names), "\n")), nil
}

// canonicalKind accepts any text, since a table may use the column for something else.
// Only when claims are counted, whose categories depend on the kind, is an unknown kind an
// error.
func canonicalKind(s cellText) (string, error) {
	if ParseWord(s.text) == Empty {
		return "", nil
	}
	kind, err := run.ParseKind(s.text)
	if err != nil && !s.forClaims {
		return s.text, nil
	}
	return string(kind), err
}

func canonicalSplit(s cellText) (string, error) {
	if half := strings.ToLower(s.text); half == table.Calibration || half == table.Test {
		return half, nil
	}
	return s.text, nil
}

// canonicalStatus drops unknown statuses, because a run with any status is left out of the
// figures.
func canonicalStatus(s cellText) (string, error) {
	status := label.Status(strings.ToLower(s.text))
	if slices.Contains(label.SetAside, status) {
		return string(status), nil
	}
	return "", nil
}
