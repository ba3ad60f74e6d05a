package parse

import (
	"slices"
	"strings"
)

var (
	reasoningTag = lazyRegexp(`(?i)[<\[◁](/?)(?:\w+:)?` +
		`(think|thinking|thought|reasoning|analysis|reflection|scratchpad)[>\]▷]`)
	reasoningFence = lazyRegexp(
		"(?ims)^```(?:think|thinking|thought|reasoning)(\\s.*?)^```")
	// reasoningTokens are left in the text by a server that does not know its model's template.
	reasoningTokens = strings.NewReplacer(
		"<|channel|>analysis<|message|>", "<think>", "<|channel|>final<|message|>", "</think>",
		"<|begin_of_thought|>", "<think>", "<|end_of_thought|>", "</think>",
		"<|START_THINKING|>", "<think>", "<|END_THINKING|>", "</think>",
	)
)

// inAnswer looks for statements in a reply's answer, leaving out the drafts in its
// reasoning. A tag that lacks its other half or stands inside a sentence may be
// quoted from the run, so what it seems to enclose can still contradict a pass.
func inAnswer(reply string, find func(string) []statement) []statement {
	reply = reasoningFence().ReplaceAllString(reasoningTokens.Replace(reply), "<think>$1</think>")
	var statements []statement
	var answer strings.Builder
	var (
		rest         int    // where the text starts that is not yet in answer
		open         string // the name of the tag that is open
		from, inside int    // where that tag starts and ends
	)
	for _, tag := range reasoningTag().FindAllStringSubmatchIndex(reply, -1) {
		closes := tag[3] > tag[2]
		name := strings.ToLower(reply[tag[4]:tag[5]])
		switch {
		case !closes && open == "":
			open = name
			from, inside = tag[0], tag[1]
		case closes && name == open:
			lead := strings.TrimRight(reply[rest:from], " \t")
			if lead != "" && !strings.HasSuffix(lead, "\n") {
				statements = append(statements, draftFails(find(reply[inside:tag[0]]))...)
			}
			answer.WriteString(reply[rest:from] + "\n")
			rest = tag[1]
			open = ""
		case closes && open == "":
			statements = append(statements, draftFails(find(answer.String()+reply[rest:tag[0]]))...)
			answer.Reset()
			rest = tag[1]
		}
	}
	if open == "" {
		return append(statements, find(answer.String()+reply[rest:])...)
	}
	statements = append(statements, find(answer.String()+reply[rest:from])...)
	return append(statements, asMentions(find(reply[from:]))...)
}

// draftFails keeps, as mentions, the drafts that can contradict a pass.
func draftFails(drafts []statement) []statement {
	return asMentions(slices.DeleteFunc(drafts, passes))
}

func asMentions(statements []statement) []statement {
	for i := range statements {
		statements[i].own = false
	}
	return statements
}
