package config

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/verdict"
)

// JudgeSpec declares a judge, a reviewer or a reader.
type JudgeSpec struct {
	// Kind is model when unset.
	Kind   string `yaml:"kind"`
	Family string `yaml:"family"`
	// Prompt is the name of a built-in prompt or the path of a template.
	Prompt string `yaml:"prompt"`
	Reply  Reply  `yaml:"reply"`
	// Criteria is nil unless the judge is a rubric.
	Criteria Criteria `yaml:"criteria"`
	// Command is the program of a command judge or of a custom harness.
	Command []string `yaml:"command"`
	// DependsOn lists further files whose content is part of a command's identity.
	DependsOn []string `yaml:"depends_on"`
	// Fingerprint stands for the code of a Python function. The Python package writes it.
	Fingerprint string `yaml:"fingerprint"`
	// Version stands for whatever else decides a Python function's answers.
	Version string `yaml:"version"`
	// PricePerCall is in US dollars, for a judge that is not paid by the token.
	PricePerCall *float64 `yaml:"price_per_call"`
	// Threshold is the score at or above which a run passes.
	Threshold *float64 `yaml:"threshold"`
	// Range is the lowest and the highest score that the judge can give.
	Range    []float64 `yaml:"range"`
	Evidence Evidence  `yaml:"evidence"`

	Reward   `yaml:",inline"`
	Endpoint `yaml:",inline"`
	Agent    `yaml:",inline"`
}

// Reply says where the verdict is in a reply that does not end with the usual line.
type Reply struct {
	// Structured has the API hold the answer to a JSON schema.
	Structured bool `yaml:"structured"`
	// JSON and Pattern are for a prompt that asks for its own format.
	JSON    string `yaml:"json"`
	Pattern string `yaml:"pattern"`
	// Pass and Fail replace the usual words for the two verdicts.
	Pass []string `yaml:"pass"`
	Fail []string `yaml:"fail"`
}

// Evidence is the most that a judge is shown of one run. Nil is the default.
type Evidence struct {
	TextBytes   *int `yaml:"text_bytes"`
	Screenshots *int `yaml:"screenshots"`
	ImageSide   *int `yaml:"image_side"`
}

// judgeName leaves out the characters that have a meaning in NAME/no-claim, NAME@HASH,
// A,B and NAME=0.7.
var judgeName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.+:-]*$`)

func (c *Config) checkJudges() error {
	for _, section := range []struct {
		key    string
		judges map[string]JudgeSpec
	}{{"judges", c.Judges}, {"reviewers", c.Reviewers}} {
		for _, name := range slices.Sorted(maps.Keys(section.judges)) {
			keys := []string{section.key, name}
			switch {
			case !judgeName.MatchString(name):
				return c.Errorf(keys, "%q cannot be a name: use letters, digits and _ . + : -",
					name)
			case name == verdict.SelfReport:
				return c.Errorf(keys,
					"%s is built in and needs no entry: give this one another name", name)
			}
			if err := c.checkJudge(keys, section.judges[name]); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkJudge validates the declaration that stands under keys in the file.
func (c *Config) checkJudge(keys []string, j JudgeSpec) error {
	if j.Reply.Structured && keys[0] != "judges" {
		return c.Errorf(append(slices.Clone(keys), "reply"),
			"%s: a structured reply is for judges, and %s are asked other questions",
			keys[1], keys[0])
	}
	if j.Criteria != nil && keys[0] != "judges" {
		return c.Errorf(append(slices.Clone(keys), "criteria"),
			"%s: criteria are for judges, and %s are asked other questions", keys[1], keys[0])
	}
	checks := []func() (string, error){
		j.checkKind, j.checkReply, j.checkScores, j.checkEvidence, j.checkCriteria,
	}
	for _, check := range checks {
		if key, err := check(); err != nil {
			return c.Errorf(append(slices.Clone(keys), key), "%s: %w", keys[len(keys)-1], err)
		}
	}
	return nil
}

func (j JudgeSpec) checkReply() (string, error) {
	reply := j.Reply
	declared := reply.JSON != "" || reply.Pattern != ""
	_, patternErr := regexp.Compile(reply.Pattern)
	inFail := func(word string) bool {
		same := func(other string) bool { return strings.EqualFold(word, other) }
		return slices.ContainsFunc(reply.Fail, same)
	}
	switch {
	case reply.JSON != "" && reply.Pattern != "":
		return "reply", errors.New("reply takes json or pattern, not both")
	case reply.Structured && declared:
		return "reply", errors.New("a structured reply has a format of its own: " +
			"leave out json and pattern")
	case patternErr != nil:
		return "reply", fmt.Errorf("reply's pattern is not a regular expression: %w", patternErr)
	case (len(reply.Pass) == 0) != (len(reply.Fail) == 0) || len(reply.Pass) > 0 && !declared:
		return "reply", errors.New("reply takes pass and fail together, beside json or pattern")
	case slices.ContainsFunc(reply.Pass, inFail):
		return "reply", errors.New("reply has one word in both pass and fail")
	}
	return "", nil
}

func (j JudgeSpec) checkScores() (string, error) {
	switch {
	case j.Range != nil && (len(j.Range) != 2 || !(j.Range[0] < j.Range[1])):
		return "range", errors.New("range takes the lowest and the highest score, such as [0, 1]")
	case j.Threshold != nil && !isAmount(math.Abs(*j.Threshold)):
		return "threshold", errors.New("threshold takes a number")
	case j.Threshold != nil && j.Range != nil &&
		(*j.Threshold < j.Range[0] || *j.Threshold > j.Range[1]):
		return "threshold", fmt.Errorf("threshold is %v, outside the range %v to %v",
			*j.Threshold, j.Range[0], j.Range[1])
	case j.PricePerCall != nil && (!isAmount(*j.PricePerCall) || j.Price != nil):
		return "price_per_call", errors.New(
			"price_per_call takes US dollars, 0 or more, and stands in place of price")
	}
	return "", nil
}

func (j JudgeSpec) checkEvidence() (string, error) {
	for _, limit := range []struct {
		key       string
		value     *int
		low, high int
	}{
		{"text_bytes", j.Evidence.TextBytes, 1000, 1 << 30},
		{"screenshots", j.Evidence.Screenshots, 1, 100},
		{"image_side", j.Evidence.ImageSide, 16, 8000},
	} {
		if limit.value != nil && (*limit.value < limit.low || *limit.value > limit.high) {
			return "evidence", fmt.Errorf("%s is %d: give a number from %d to %d",
				limit.key, *limit.value, limit.low, limit.high)
		}
	}
	return "", nil
}
