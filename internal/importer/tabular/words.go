package tabular

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
)

// Word is what the text of a verdict or a label means.
type Word uint8

// The meanings.
const (
	Empty Word = iota // nothing, or a program's spelling of it, such as NaN
	Pass
	Fail
	Errored
	TimedOut
	NoAnswer // n/a or unknown
	Unrecognised
)

// ParseWord reads a pass or a fail as people and programs write it, in any case.
func ParseWord(text string) Word { return parseWord([]byte(strings.TrimSpace(text))) }

// Truth is Unknown for anything but a pass or a fail.
func (w Word) Truth() label.Truth {
	if w != Pass && w != Fail {
		return label.Unknown
	}
	return label.TruthOf(w == Pass)
}

func parseWord(text []byte) Word {
	var lower [16]byte
	if len(text) == 0 {
		return Empty
	} else if len(text) > len(lower) {
		return Unrecognised
	}
	for i, c := range text {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		lower[i] = c
	}
	switch string(lower[:len(text)]) {
	case "nan", "none", "null", "na", "<na>":
		return Empty
	case "true", "t", "1", "pass", "passed", "success", "successful", "succeeded",
		"yes", "y", "ok", "correct", "resolved":
		return Pass
	case "false", "f", "0", "fail", "failed", "failure", "unsuccessful",
		"no", "n", "incorrect", "unresolved":
		return Fail
	case "error":
		return Errored
	case "timeout":
		return TimedOut
	case "n/a", "#n/a", "unknown":
		return NoAnswer
	}
	// A column of ones and zeros with a gap in it is saved as 1.0 and 0.0.
	if len(text) > 2 && (text[1] == '.' || text[1] == ',') &&
		len(bytes.TrimLeft(text[2:], "0")) == 0 {
		if text[0] == '0' || text[0] == '1' {
			return parseWord(text[:1])
		}
	}
	return Unrecognised
}

// unrecognisedWords are the unrecognised words of each column, and of each judge in it.
type unrecognisedWords map[wordSource]map[string]bool

// wordSource has no judge for a column that is about the runs.
type wordSource struct{ column, judge string }

func (s unrecognisedWords) add(from wordSource, word []byte) {
	const kept = 100
	if s[from] == nil {
		s[from] = map[string]bool{}
	}
	if len(s[from]) < kept {
		s[from][quote(string(word))] = true
	}
}

// warn is told which columns hold the labels.
func (s unrecognisedWords) warn(warnings *finding.List, labels []string) {
	sources := slices.SortedFunc(maps.Keys(s), func(a, b wordSource) int {
		return cmp.Or(strings.Compare(a.column, b.column), strings.Compare(a.judge, b.judge))
	})
	for _, from := range sources {
		place := from.column
		if _, _, isWide := wideColumn(place); !isWide && from.judge != "" && len(s) > 1 {
			place += ", for " + from.judge + ","
		}
		f := finding.Newf(finding.Unrecognised,
			"column %s holds words that are neither a pass nor a fail, and count as missing: %s",
			place, joinAtMost(slices.Sorted(maps.Keys(s[from])), 8))
		switch {
		case from.judge != "":
			f = f.KeptAs(finding.Verdicts).About(from.judge)
		case slices.Contains(labels, from.column):
			f = f.KeptAs(finding.MissingLabels)
		}
		warnings.Add(f)
	}
}
