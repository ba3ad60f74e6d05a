package tabular

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
)

// NotRecorded in the column claimed says that the run's format has no place for a claim.
const NotRecorded = "not_recorded"

var errEncoding = errors.New(`the text is not UTF-8: save the file as "CSV UTF-8"`)

// column gathers one value a run. Each spelling is interpreted once, and runs
// keep a code for its plain form, so that "True" and "1" do not conflict.
type column struct {
	name string
	// role is empty for a further column.
	role Role

	spellings *dictionary
	// canonical has the code in values of each spelling.
	canonical []int32
	values    *dictionary
	// codes may be shorter than the runs; the rest are empty.
	codes []int32
	// varies says that the column describes verdicts, not runs.
	varies bool
}

func newColumn(name string, role Role) *column {
	c := &column{name: name, role: role, spellings: newDictionary()}
	c.values = c.spellings
	if canonicalisers[role] != nil {
		c.canonical, c.values = []int32{0}, newDictionary()
	}
	return c
}

// code interprets a cell.
func (c *column) code(r *inputState, in *boundBatch, f *field, row int) (int32, error) {
	text := in.text(f, row)
	code, isNew := c.spellings.code(text)
	if isNew {
		if err := c.addSpelling(r, in, f, text); err != nil {
			return 0, in.errorf(row, f, "%w", err)
		}
	}
	if c.canonical != nil {
		code = c.canonical[code]
	}
	return code, nil
}

func (c *column) addSpelling(r *inputState, in *boundBatch, f *field, text []byte) error {
	if !utf8.Valid(text) {
		return errEncoding
	}
	if c.canonical == nil {
		return nil
	}
	plain, err := canonicalisers[c.role](cellText{string(text), in.decimalComma, r.NeedClaims})
	if errors.Is(err, errUnrecognised) {
		r.unrecognisedLabels.add(f.name, text)
	} else if err != nil {
		return err
	}
	code, _ := c.values.code([]byte(plain))
	c.canonical = append(c.canonical, code)
	return nil
}

func (c *column) codeAt(run int) int32 {
	if c == nil || run >= len(c.codes) {
		return 0
	}
	return c.codes[run]
}

func (c *column) at(run int) string {
	if c == nil {
		return ""
	}
	return c.values.values[c.codeAt(run)]
}

func (c *column) set(run int, text string) {
	c.codes = padded(c.codes, run+1)
	c.codes[run], _ = c.values.code([]byte(text))
}

// decode gives each run the meaning of its value. A nil column gives nil.
func decode[T any](c *column, runs int, meaning func(string) T) []T {
	if c == nil {
		return nil
	}
	meanings := make([]T, len(c.values.values))
	for code, value := range c.values.values {
		meanings[code] = meaning(value)
	}
	decoded := make([]T, runs)
	for run := range decoded {
		decoded[run] = meanings[c.codeAt(run)]
	}
	return decoded
}

// cellText is a cell's text with what bears on its meaning.
type cellText struct {
	text         string
	decimalComma bool
	forClaims    bool
}

var errUnrecognised = errors.New("unrecognised")

// canonicalisers checks and normalises the roles that are more than text.
var canonicalisers = map[Role]func(cellText) (string, error){
	Truth: canonicalTruth, Achieved: canonicalTruth, Verified: canonicalTruth, Claimed: canonicalClaim,
	Probability: canonicalProbability, SelectedBy: canonicalList, Kind: canonicalKind, Split: canonicalSplit, LabelStatus: canonicalStatus,
}

func canonicalTruth(s cellText) (string, error) {
	switch word := ParseWord(s.text); {
	case s.text[0] == '{' || s.text[0] == '[':
		return "", errors.New(`the cell holds a list or an object: the table needs one object a row, as pandas writes with orient="records"`)
	case word == Unrecognised:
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
	p, err := parseNumber([]byte(s.text), true)
	if err != nil || p < least || p > 1 {
		return "", fmt.Errorf("%s is not an inclusion probability: give a number above 0 and at most 1", quote(s.text))
	}
	return strconv.FormatFloat(p, 'g', -1, 64), nil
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
		names = strings.FieldsFunc(items, func(r rune) bool { return strings.ContainsRune(",;|\n", r) })
	}
	for i, name := range names {
		names[i] = strings.Trim(name, " \t\r\n'\"")
	}
	slices.Sort(names)
	return strings.TrimSpace(strings.Join(slices.Compact(names), "\n")), nil
}

// canonicalKind lets a table use the column for something else, unless claims,
// whose categories turn on the kind, are to be counted.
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

// canonicalStatus ignores other statuses, since any status sets a run aside.
func canonicalStatus(s cellText) (string, error) {
	if status := label.Status(strings.ToLower(s.text)); status == label.Disputed || status == label.Removed {
		return string(status), nil
	}
	return "", nil
}
