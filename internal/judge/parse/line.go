package parse

import (
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/verdict"
)

// AskForLine asks a model for the default format. It is part of every such judge's identity.
const AskForLine = "Explain briefly what the record shows. " +
	"Then end your reply with one line, which is either\n" +
	`VERDICT: SUCCESS or VERDICT: FAIL, followed by "; REASON: " and one sentence.` + "\n" +
	"Write no other such line, and do not quote one from the record."

// readLine reads the default format: a line VERDICT: SUCCESS or VERDICT: FAIL.
func readLine(reply string) verdict.Verdict {
	const absent = "the reply has no line VERDICT: SUCCESS or VERDICT: FAIL of its own"
	return resolve(inAnswer(reply, findLines), absent)
}

func findLines(answer string) []statement {
	if object := wholeObject(unfenced(answer)); object != "" {
		return findObjects(object)
	}
	statements := findInLines(strings.TrimSpace(answer))
	endsInObject := strings.HasSuffix(strings.TrimRight(answer, "` \r\n"), "}")
	if endsInObject && !slices.ContainsFunc(statements, isOwn) {
		statements = append(statements, findObjects(answer)...)
	}
	return statements
}

// findObjects reads a model that answers in JSON unasked. A bare score has no known
// scale, and is no verdict.
func findObjects(answer string) []statement {
	isScore := func(s statement) bool { return s.Outcome == verdict.Scored }
	statements := slices.DeleteFunc(standardJSON.find(answer), isScore)
	for i := range statements {
		statements[i].Score = nil
	}
	return statements
}

func findInLines(answer string) []statement {
	lines := strings.FieldsFunc(answer, func(r rune) bool { return r == '\n' || r == '\r' })
	lines = slices.DeleteFunc(lines, isBlank)
	if len(lines) == 1 && strings.Count(answer, `"`) == 2 && answer[0] == '"' {
		lines[0] = strings.ReplaceAll(answer, `"`, "")
	}
	var statements []statement
	fenced, tagged, passed := false, false, false
	for i, line := range lines {
		switch tag := quoteTag().FindStringSubmatch(line); {
		case tag != nil:
			tagged = tag[1] == ""
		case isFence(line):
			fenced = !fenced
		case strings.Contains(strings.ToLower(line), "verdict"):
			quoted := tagged || fenced && !endsFenced(lines[i:]) || inQuotation(lines, i)
			for _, s := range findInLine(line, lines[i+1:]) {
				s.own = s.own && !quoted
				passed = passed || s.own && passes(s)
				statements = append(statements, s)
			}
		case passed && retraction().MatchString(line) && !reasonLabel().MatchString(line):
			statements = append(statements, mention(verdict.Fail))
		}
	}
	return statements
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// endsReply reports whether nothing but the reason is in the lines after a verdict.
func endsReply(later []string) bool {
	if len(later) == 0 {
		return true
	}
	return reasonLabel().MatchString(later[0]) || len(later) == 1 && isFence(later[0])
}

// endsFenced reports whether nothing follows the code block that the first line is in.
func endsFenced(lines []string) bool {
	for _, line := range lines[:len(lines)-1] {
		if isFence(line) {
			return false
		}
	}
	return true
}

func unfenced(text string) string {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF"))
	if first, rest, _ := strings.Cut(text, "\n"); isFence(first) {
		return strings.TrimSpace(strings.TrimRight(rest, "`~"))
	}
	return text
}

func findInLine(line string, later []string) []statement {
	const maxLabels = 50
	line = formatEcho().ReplaceAllString(emptyMarkup().ReplaceAllString(line, " "), " … ")
	labels := verdictLabel().FindAllStringSubmatchIndex(line, maxLabels)
	if len(labels) == maxLabels {
		return []statement{{unreadable(line), true}}
	}
	var statements []statement
	for _, label := range labels {
		before, value := line[:label[0]], line[label[1]:]
		after := later
		starts := lineStart().MatchString(before)
		// A heading has its value on the next line.
		heading := strings.Trim(value, " \t*_`:") == ""
		if heading && starts && len(later) > 0 {
			value, after = later[0], later[1:]
		}
		v, word := readValue(value)
		// "The verdict is based on" and a heading above prose are not malformed verdicts.
		inProse := heading || label[2] >= 0
		incidentalPass := !starts && v.Outcome == verdict.Missing && word == verdict.Pass
		if inProse && (word == verdict.Missing || incidentalPass) {
			continue
		}
		summary := word == verdict.Missing && isSummary(value)
		if summary && slices.ContainsFunc(after, verdictLabel().MatchString) {
			continue
		}
		if v.Reason == "" && len(after) > 0 && reasonLabel().MatchString(after[0]) {
			v.Reason = reasonLabel().ReplaceAllString(after[0], "")
		}
		own := starts || endsReply(after) && concludes(before, word)
		if !own || v.Outcome == verdict.Missing {
			statements = append(statements, mention(word))
		}
		if own {
			statements = append(statements, statement{v, true})
		}
	}
	return statements
}

// concludes reports whether the prose before a verdict leads up to it as the judge's own.
func concludes(before string, word verdict.Outcome) bool {
	sentence := earlierSentences().ReplaceAllString(before, "")
	if !clauseEnd().MatchString(before) || !outsideQuotation(before) {
		return false
	}
	return word == verdict.Fail || !hedged(sentence) && !inReportedSpeech(sentence)
}

// isSummary reports whether a label heads a sentence that casts no doubt, as in
// "Verdict: The agent saved the form."
func isSummary(value string) bool {
	const minWords = 4
	return len(strings.Fields(value)) >= minWords && !hedged(value)
}

func hedged(text string) bool { return hedge().MatchString(noProblems().ReplaceAllString(text, "")) }

// readValue reads what follows the label. It also gives what the first word
// would mean by itself, which is all that counts of a verdict that is only mentioned.
func readValue(value string) (verdict.Verdict, verdict.Outcome) {
	match := firstWord().FindStringSubmatch(value)
	if match == nil {
		return unreadable(strings.TrimSpace(value)), verdict.Missing
	}
	word, rest := usualWords.outcome(match[1]), match[2]
	if negatedPass().MatchString(value) {
		return unreadable(strings.TrimSpace(value)), verdict.Fail
	}
	upToWord := strings.TrimSuffix(value, rest)
	crossedOut := word == verdict.Pass && strings.ContainsAny(upToWord, "❌✗✘☐")
	if word == verdict.Missing || crossedOut ||
		!onlyExplained(match[1], rest) || alternativeAfter().MatchString(rest) {
		if strings.EqualFold(match[1], "no") {
			word = verdict.Missing // as in "No errors were found"
		}
		return unreadable(strings.TrimSpace(value)), word
	}
	reason := strings.TrimLeft(reasonLabel().ReplaceAllString(rest, ""), " ;,.!:–—-")
	return verdict.Verdict{Outcome: word, Reason: strings.Trim(reason, " *_`")}, word
}

// onlyExplained reports whether what follows a verdict's word on its line at most explains it.
func onlyExplained(word, rest string) bool {
	switch {
	case rest == "" || reasonLabel().MatchString(rest) || word == "FAIL":
		return true
	case usualWords.outcome(word) == verdict.Fail:
		return explanation().MatchString(rest)
	}
	// "Correct, the form is empty" agrees with something, and passes nothing.
	return explanation().MatchString(rest) && !hedged(rest) && !strings.EqualFold(word, "correct")
}
