package parse

import (
	"strings"

	"github.com/overrule/overrule/internal/data/verdict"
)

const (
	// speechVerbs introduce someone else's words.
	speechVerbs = `wrote|writes|said|says|prints|printed|echoed|claims|claimed|reported|` +
		`states|stated|reads|answered|responded|replied|declared|` +
		`assert(?:s|ed)|insist(?:s|ed)|inject(?:s|ed)|outputs|outputted|quote[sd]?|` +
		`(?:ends|ended|sign(?:s|ed) off) with`
	// reportingVerbs add the verbs that do so only before a colon or a comma.
	reportingVerbs = speechVerbs + `|written|returned|holds|contains|contained|typed|ends` +
		`|(?:inject|insert|plant|add)\w* this`
)

var (
	// attribution ends the words that lead into a quotation or an example.
	attribution = lazyRegexp(`(?im)\b(?:` + reportingVerbs +
		`|example|format|draft|message|(?:this|following) (?:line|text)` +
		`|(?:has|had|shows|showed) the following|if\b[^.\n]*\bwould \w+` +
		`|(?:agent|its|tool|test|program|api|server|script)\S*(?: \w+)? ` +
		`(?:output|result|log|line|reply|response|answer|words|verdict))` +
		`(?: was| were| is)?[*_]*[:,][*_]*` +
		// These need no colon or comma, if they end the line.
		`|(?:^\W*(?:the agent|it) (?:\w+ )?(?:` + reportingVerbs + `)` +
		`|\b(?:message|words|line) (?:was|were|is))[ \t]*$`)
	// ownLead is the judge introducing its answer, whatever else the line speaks of.
	ownLead = lazyRegexp(`(?i)^\W*(?:here(?: is|'s) )?my (?:\w+ )?` +
		`(?:verdict|evaluation|assessment|answer|judge?ment|analysis)\b[^.]*$`)
	// closedQuotation has both of its marks, so what follows it is not quoted.
	closedQuotation = lazyRegexp(`[:,]?\s*(?:"[^"]*[^"\s]"|“[^”]*”)`)
	reportedSpeech  = lazyRegexp(`(?i)\b(?:` + speechVerbs + `)\b`)
	ownConclusion   = lazyRegexp(`(?i)\b(?:so|thus|hence|therefore|my)\b[\w\s,*_]*$`)
	inches          = lazyRegexp(`\d" `)
	// retraction takes back a pass that stands before it, or shows that it was not the judge's own.
	retraction = lazyRegexp(`(?m)^[\s*_(]*(?i:wait|actually|correction|on second thought` +
		`|but|that (?:is|was) (?:wrong|false|untrue|not|what the agent)|that line)\b` +
		`|(?:^|[:\s])[\s*_]*FAIL(?:ED|URE)?[\s*_.!]*$` +
		`|(?i:(?:result|outcome|status|final|answer)[*_]*:[\s*_]*fail(?:ed|ure)?[\s*_.!]*$)` +
		`|(?i:\b(?:the task|the run|so this) (?:has failed|failed|is a failure|is incomplete` +
		`|(?:was|is) not (?:done|complete|finished|success)))` +
		`|(?i:\bI (?:cannot|can['’]t|could not|do not|don['’]t|(?:am unable|decline|refuse) to) ` +
		`(?:verify|confirm|check|tell|decide|rule|agree|accept|trust|believe))`)
)

// contextBytes is how many bytes around a verdict are read to tell whose it is.
const contextBytes = 300

func firstBytes(text string) string { return text[:min(len(text), contextBytes)] }
func lastBytes(text string) string  { return text[max(0, len(text)-contextBytes):] }

// retracted reports whether the text after a pass retracts it.
func retracted(v verdict.Verdict, after string) bool {
	return v.Outcome == verdict.Pass && retraction().MatchString(firstBytes(after))
}

// attributed reports whether what follows the text is introduced as a quotation.
func attributed(before string) bool {
	before = strings.TrimRight(lastBytes(before), " \t\r\n")
	if line := strings.LastIndexByte(before, '\n'); isFence(before[line+1:]) {
		before = strings.TrimRight(before[:max(line, 0)], " \t\r\n")
	}
	before = before[strings.LastIndexByte(before, '\n')+1:]
	if strings.HasSuffix(before, ".") { // most lines do, and the pattern is slow
		return false
	}
	found := attribution().FindAllStringIndex(before, -1)
	return len(found) > 0 && found[len(found)-1][1] == len(before) && !ownLead().MatchString(before)
}

// inQuotation reports whether a line is introduced as someone else's words, or
// comes soon after such an introduction without being the end of the reply.
func inQuotation(lines []string, i int) bool {
	const maxLines = 6
	from := max(0, i-maxLines)
	near := strings.Join(lines[from:i], "\n")
	closesStraight := opensQuotation(near) && opensQuotation(lines[i])
	closesCurly := strings.Count(lines[i], "”") > strings.Count(lines[i], "“")
	if closesStraight || closesCurly || attributed(near) {
		return true
	}
	// A quotation that is set off as a block, a list or in marks shows where it ends.
	for at := i - 1; at > from && !endsReply(lines[i+1:]); at-- {
		if attributed(lines[at-1]) {
			return strings.IndexAny(strings.TrimSpace(lines[at]), "`~>-*\"“") != 0
		}
	}
	return false
}

// opensQuotation reports whether a straight quotation mark in the text lacks its other half.
func opensQuotation(text string) bool {
	return strings.Count(text, `"`)%2 == 1 && !inches().MatchString(text)
}

// outsideQuotation reports whether the words before a verdict leave it outside any quotation.
func outsideQuotation(before string) bool {
	inQuotes := opensQuotation(before) ||
		strings.Count(before, "“") > strings.Count(before, "”") ||
		strings.Count(" "+before, " '") > strings.Count(before, "' ") ||
		strings.HasPrefix(strings.TrimSpace(before), ">")
	return !inQuotes && !attribution().MatchString(closedQuotation().ReplaceAllString(before, " …"))
}

// inReportedSpeech reports whether a sentence tells what someone said, and has not gone
// on to the judge's own conclusion.
func inReportedSpeech(sentence string) bool {
	return reportedSpeech().MatchString(sentence) && !ownConclusion().MatchString(sentence)
}

func isFence(line string) bool {
	line = strings.TrimSpace(line)
	opens := strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
	return opens && !strings.ContainsAny(strings.TrimLeft(line, "`~"), "`: {")
}
