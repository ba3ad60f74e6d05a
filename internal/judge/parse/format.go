package parse

import (
	"regexp"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
)

// ForFormat returns the reader of a model's replies in the declared format.
func ForFormat(format config.Reply) (func(string) verdict.Verdict, error) {
	words := usualWords
	if len(format.Pass) > 0 {
		words = vocabulary{format.Pass, format.Fail}
	}
	switch {
	case format.JSON != "":
		find := jsonAt(format.JSON, words).find
		return func(reply string) verdict.Verdict {
			absent := "the reply has no JSON object of its own with " + format.JSON
			return resolve(inAnswer(reply, find), absent)
		}, nil
	case format.Pattern != "":
		pattern, err := regexp.Compile("(?m)" + format.Pattern)
		find := patternFormat{pattern, words}.find
		return func(reply string) verdict.Verdict {
			return resolve(inAnswer(reply, find), "nothing of the reply's own matches the pattern")
		}, err
	}
	return readLine, nil
}
