package judge

import (
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/judge/evidence"
)

// PromptText is the prompt of a judge that [Judge.WithPrompt] can give another one. For any other
// judge it is bad input that says why.
func (j *Judge) PromptText() (string, error) {
	m, isModel := j.method.(modelMethod)
	switch {
	case j.builtIn != nil:
		return "", bad.Errorf("%s is built in, and has no prompt to rewrite", j.Name)
	case !isModel:
		return "", bad.Errorf("%s is of kind %s, and only the prompt of a judge of kind %s "+
			"can be rewritten", j.Name, j.Kind, config.KindModel)
	case j.Spec.Criteria != nil:
		return "", bad.Errorf("%s is a rubric, whose verdict follows from its questions: "+
			`edit those, and measure them with "overrule score --criteria"`, j.Name)
	case m.asksFirst():
		return "", bad.Errorf("%s makes two calls a run, which a prompt file cannot: "+
			"declare a judge with the prompt plain or strict, and improve that", j.Name)
	}
	return m.system + m.template, nil
}

// WithPrompt is the judge as it would be if its prompt were a file with that text. The judge must
// have a [Judge.PromptText].
func (j *Judge) WithPrompt(text string) (*Judge, error) {
	m := j.method.(modelMethod)
	m.prompt = prompt{name: "the new prompt", template: normalize([]byte(text)), closing: m.closing}
	rewritten := *j
	rewritten.method, rewritten.Warnings = m, nil
	return &rewritten, rewritten.describe(j.Name, j.Kind, m.settings())
}

// PromptFile is the path of the judge's prompt, and is empty for a built-in one.
func (j *Judge) PromptFile() string {
	if j.Spec.Prompt == "" || slices.Contains(builtInPrompts, j.Spec.Prompt) {
		return ""
	}
	return inDir(j.env.Dir, j.Spec.Prompt)
}

// HasOwnFormat reports whether the judge's prompt says how to answer. Otherwise that is added to it.
func (j *Judge) HasOwnFormat() bool { return j.Spec.Reply.JSON != "" || j.Spec.Reply.Pattern != "" }

// BadPlaceholder finds a placeholder that a rewritten prompt has more often than the original, and
// that is unknown or stands twice. It is empty if there is none.
func BadPlaceholder(text, original string) string {
	for _, found := range placeholder.FindAllString(text, -1) {
		allowed := strings.Count(original, found)
		for _, section := range evidence.Sections {
			if found == "{"+string(section)+"}" {
				allowed = max(allowed, 1)
			}
		}
		if strings.Count(text, found) > allowed {
			return found
		}
	}
	return ""
}
