package judge

import (
	"regexp"
	"strings"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
)

// replyReader returns the reader of a model's replies in the declared format.
func replyReader(format config.Reply) (func(string) verdict.Verdict, error) {
	words := usualWords
	if len(format.Pass) > 0 {
		words = vocabulary{format.Pass, format.Fail}
	}
	switch {
	case format.JSON != "":
		find := jsonAt(format.JSON, words).find
		return func(reply string) verdict.Verdict {
			return settle(inAnswer(reply, find), "the reply has no JSON object of its own with "+format.JSON)
		}, nil
	case format.Pattern != "":
		pattern, err := regexp.Compile("(?m)" + format.Pattern)
		find := patternFormat{pattern, words}.find
		return func(reply string) verdict.Verdict {
			return settle(inAnswer(reply, find), "nothing of the reply's own matches the pattern")
		}, err
	}
	return readLine, nil
}

// patternFormat takes the verdict from a pattern's group named verdict, or else
// from the first group that matched, or else from the whole match.
type patternFormat struct {
	pattern *regexp.Regexp
	words   vocabulary
}

// These catch a loose pattern that matches inside something longer.
var (
	continuesBefore = regexp.MustCompile(`(?:[\pL\pN]|\d[.,]|(?:^|\s)[-.])$`)
	continuesAfter  = regexp.MustCompile(`^(?:[\pL\pN]|[.,]\d)`)
	negated         = regexp.MustCompile(`(?i)(?:\bnot(?: an?)?|\bno|\bnon|n['’]t|\bpartial(?:ly)?)[ *_-]+$|\pL[|/]$`)
	deniedAfter     = regexp.MustCompile(`(?i)^(?:\?| (?:is |was )?(?:not|never)\b)`)
	blockQuoted     = regexp.MustCompile(`(?:^|\n)[ \t]*>[^\n]*$`)
	windowsLineEnd  = regexp.MustCompile(`\r+\n`)
)

func (f patternFormat) find(answer string) []statement {
	answer = windowsLineEnd.ReplaceAllString(answer, "\n")
	// Bold type must not hide the judge's own verdict and leave only one that it quotes.
	if source := f.pattern.String(); !strings.Contains(source, `\*`) && !strings.Contains(source, `[*`) {
		answer = strings.ReplaceAll(answer, "**", "")
	}
	var statements []statement
	for _, match := range f.pattern.FindAllStringSubmatchIndex(answer, -1) {
		from, to := f.group(match)
		before, text, after := answer[max(0, from-reach):from], answer[from:to], answer[to:min(len(answer), to+reach)]
		if text == "" || from == match[0] && continuesBefore.MatchString(before) || to == match[1] && continuesAfter.MatchString(after) {
			continue
		}
		v := f.words.read(text)
		if negated.MatchString(before) || offered.MatchString(after) || deniedAfter.MatchString(after) {
			v = unreadable(before + text + after)
		}
		statements = append(statements, statement{v, !blockQuoted.MatchString(before) && !attributed(answer[:match[0]])})
	}
	return statements
}

func (f patternFormat) group(match []int) (from, to int) {
	if named := f.pattern.SubexpIndex("verdict"); named > 0 && match[2*named] >= 0 {
		return match[2*named], match[2*named+1]
	}
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return match[i], match[i+1]
		}
	}
	return match[0], match[1]
}
