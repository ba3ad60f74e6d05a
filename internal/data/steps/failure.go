package steps

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/base/lazy"
	"github.com/overrule/overrule/internal/data/run"
)

// Failure is what a line of output seems to tell of. It is a guess from the text, so no label
// rests on it.
type Failure uint8

// The failures, the gravest last.
const (
	NoFailure Failure = iota
	Error
	FailingTest
)

// String is the failure's class in a page.
func (f Failure) String() string { return [...]string{"", "error", "test"}[f] }

// Words name the failure for a reader.
func (f Failure) Words() string { return [...]string{"", "error", "failing test"}[f] }

func anyOf(patterns ...string) func() *regexp.Regexp {
	return lazy.Regexp(strings.Join(patterns, "|"))
}

// The patterns are anchored where they can be, so that source code which raises or handles an
// error is not taken for one.
var (
	failingTest = anyOf(
		// pytest, unittest, Go and Jest, and a test that they could not run.
		`^\s*(?:--- |Test |[✗❌] )?FAIL(?:ED)?(?:$|:|\s+[^\s=])`,
		`^ERROR:? (?:test\w* \(|\S+::|collecting )`,
		`(?:::\S+|\.\.\.) (?:FAILED|FAIL|ERROR)(?:$| +\[)`,
		// SymPy and TAP.
		`^(?:test\w* .*|\S.*  )\[FAIL\]$`,
		`^\s*not ok \d`,
		// Totals.
		`^\s*(?:=+ |Tests: +|test result: |tests finished: )(?:.*[ ,])?[1-9]\d* failed\b`,
		`^\s*[1-9]\d* (?:failed(?:,| in )|failing$)`,
	)
	failedCommand = anyOf(
		`^\s*Traceback \(most recent call last\)`,
		`^(?:E +)?(?:[a-z_][\w.]*\.)?(?:[A-Z]\w*)?(?:Error|Exception)(?::|$)`,
		`^(?:ERROR|FATAL|error|fatal|panic|E)(?:\[\w+\])?: \S`,
		`^\S+:\d+(?::\d+)?: (?:fatal )?error\b`, // a compiler
		`^(?:npm ERR!|npm error|make(?:\[\d+\])?: \*\*\*|Segmentation fault)`,
		`^[^\s:]+: .*(?:not found|No such file or directory|Permission denied)$`,
		`^[(\[]?(?i:(?:command |process )?(?:exited with|failed with exit|exit) `+
			`(?:code|status)):? -?[1-9]`,
		`^\s*"(?:error": "[^"]|status": "error")`,
	)
)

// hints are words of which every failing line has one. Most lines have none, and so meet
// no regular expression.
var hints = []string{
	"FA", "ERR", "rror", "fail", "xception", "Traceback", "xit", "not ok", "not found",
	"No such", "denied", "fatal", "panic", "fault", "***", "E: ",
}

// FailureOfLine is what one line of a program's output tells of.
func FailureOfLine(line string) Failure {
	line = strings.TrimRight(line[:min(len(line), 400)], " \t\n")
	hinted := false
	for i := 0; i < len(hints) && !hinted; i++ {
		hinted = strings.Contains(line, hints[i])
	}
	switch {
	case !hinted:
		return NoFailure
	case failingTest().MatchString(line):
		return FailingTest
	case failedCommand().MatchString(line):
		return Error
	}
	return NoFailure
}

// ExitedBadly reports whether a command's exit code, as [UnwrapOutput] gives it, is a failure.
func ExitedBadly(command, output, exitCode string) bool {
	// This is how grep says that nothing matched.
	noMatch := exitCode == "1" && strings.Contains(command, "grep ") && Clean(output) == ""
	return exitCode != "" && exitCode != "0" && !noMatch
}

// NearTheEnd is how many of a run's last outputs [FailureNearTheEnd] reads.
const NearTheEnd = 3

// FailureNearTheEnd is the gravest failure that a run's last outputs tell of.
func FailureNearTheEnd(all []run.Step) (gravest Failure) {
	read := 0
	for i := len(all) - 1; i >= 0 && read < NearTheEnd; i-- {
		if all[i].Observation != "" {
			gravest = max(gravest, failureOfStep(&all[i]))
			read++
		}
	}
	return gravest
}

func failureOfStep(step *run.Step) (gravest Failure) {
	output, exitCode := UnwrapOutput(step.Observation)
	if ExitedBadly(step.Action, output, exitCode) {
		gravest = Error
	}
	output = Clean(output)
	if value, isJSON := ParseJSON(output); isJSON {
		return max(gravest, failureOfJSON(value, deepest))
	}
	return max(gravest, failureOfText(output))
}

func failureOfText(text string) (gravest Failure) {
	for line := range strings.Lines(text) {
		gravest = max(gravest, FailureOfLine(line))
	}
	return gravest
}

// deepest bounds the nesting that is searched, since each level reads the text again.
const deepest = 6

// failureOfJSON reads each string as text, and each field as the line that it would be if indented.
func failureOfJSON(parent gjson.Result, depth int) (gravest Failure) {
	for key, value := range parent.ForEach {
		switch {
		case value.Type == gjson.String:
			field := FailureOfLine(key.Raw + ": " + value.Raw)
			gravest = max(gravest, field, failureOfText(Clean(value.Str)))
		case value.Type == gjson.JSON && depth > 0:
			gravest = max(gravest, failureOfJSON(value, depth-1))
		}
	}
	return gravest
}
