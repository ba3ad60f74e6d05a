package judge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/data/verdict"
)

// jsonFormat finds the verdict in the JSON objects of a reply. It repairs nothing.
type jsonFormat struct {
	// key matches the verdict's key, and its value, in text that is not valid JSON.
	key   *regexp.Regexp
	words vocabulary
	// value reads one object, and reports whether it speaks of the verdict.
	value func(object string) (verdict.Verdict, bool)
}

func keyPattern(names string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:` + names + `)["'*]*\s*[:=][\s"'*]*((?:no \w)?[\w.]*)`)
}

// standardJSON is what command and agent judges answer in.
var standardJSON = jsonFormat{key: keyPattern("verdict"), words: usualWords, value: standardValue}

// readJSON reads {"verdict":"pass","reason":"..."} or {"score":0.4}.
func readJSON(text string) verdict.Verdict {
	// A program's last line is its answer, whatever it logged before.
	statements := append(standardJSON.find(strings.TrimSpace(text)), standardJSON.find(wholeObject(lastLine(text)))...)
	return settle(statements, `the answer has no JSON object with "verdict" or "score"`)
}

// costAndErrorIn reads what a program's answer says beside its verdict: cost_usd and error.
func costAndErrorIn(text string) (costUSD *float64, failure string) {
	answer := answerObject(text)
	stated := textOf(gjson.Get(answer, "cost_usd"))
	if stated == "" {
		stated = textOf(gjson.Get(lastLine(text), "cost_usd"))
	}
	if cost := readScore(stated).Score; cost != nil && *cost >= 0 {
		costUSD = cost
	}
	return costUSD, errorIn(answer)
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// answerObject is the last object that speaks of the verdict, or else a last line that is an object.
func answerObject(text string) string {
	last := wholeObject(lastLine(text))
	if _, speaks := standardValue(last); speaks {
		return last
	}
	for start := objectStart.FindStringIndex(text); start != nil; start = objectStart.FindStringIndex(text) {
		length, _ := objectLength(text[start[0]:])
		object := wholeObject(text[start[0]:][:length])
		if _, speaks := standardValue(object); speaks {
			last = object
		}
		text = text[start[0]+length:]
	}
	return last
}

// errorIn is what an object says went wrong. A verdict beside it is a default, such as a script gives when it catches an exception.
func errorIn(object string) string {
	failure := gjson.Get(object, "error")
	if slices.Contains([]string{"", "null", "false", "0", "none", "[]", "{}"}, strings.ToLower(textOf(failure))) {
		return ""
	}
	return textOf(failure)
}

// wholeObject is a text that is one valid JSON object, or else empty.
func wholeObject(text string) string {
	if strings.HasPrefix(text, "{") && jsontext.Value(text).IsValid() {
		return text
	}
	return ""
}

func standardValue(object string) (verdict.Verdict, bool) {
	given, score := gjson.Get(object, "verdict"), gjson.Get(object, "score")
	speaks := given.Exists() || score.Exists()
	if failure := errorIn(object); failure != "" {
		return verdict.Absent(verdict.Unparsed, "the answer reports an error: "+failure), speaks
	}
	if given.Type == gjson.Null {
		return readScore(textOf(score)), speaks
	}
	v := usualWords.read(textOf(given))
	if v.Outcome == verdict.Scored {
		if *v.Score != 0 && *v.Score != 1 {
			return unreadable(given.Raw), true
		}
		v = verdict.Verdict{Outcome: verdict.OutcomeOf(*v.Score == 1)}
	}
	if v.Outcome != verdict.Missing {
		v.Score = readScore(textOf(score)).Score
	}
	return v, true
}

// jsonAt is the format of a prompt that puts its verdict or score at a path.
func jsonAt(path string, words vocabulary) jsonFormat {
	key := path[strings.LastIndexByte(path, '.')+1:]
	return jsonFormat{key: keyPattern("verdict|" + regexp.QuoteMeta(key)), words: words, value: func(object string) (verdict.Verdict, bool) {
		value := gjson.Get(object, path)
		return words.read(textOf(value)), value.Exists()
	}}
}

func textOf(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

var objectStart = regexp.MustCompile(`\{\s*(?:["']|$)`)

func (f jsonFormat) find(text string) []statement {
	var statements []statement
	for at := 0; ; {
		start := objectStart.FindStringIndex(text[at:])
		if start == nil {
			return append(statements, f.mentions(text[at:])...)
		}
		from := at + start[0]
		statements = append(statements, f.mentions(text[at:from])...)
		length, closed := objectLength(text[from:])
		at = from + length
		object := text[from:at]
		if !jsontext.Value(object).IsValid() {
			if !closed || f.key.MatchString(object) {
				statements = append(statements, statement{verdict.Absent(verdict.Unparsed, "the JSON in the answer is not valid"), true})
				statements = append(statements, f.mentions(object)...)
			}
			continue
		}
		if v, speaks := f.value(object); speaks {
			if reason := gjson.Get(object, "[reason,reasoning,explanation,error].0"); reason.Str != "" {
				v.Reason = reason.Str
			}
			statements = append(statements, statement{v, standsAlone(text[:from], text[at:]) && !takenBack(v, text[at:])})
		}
	}
}

func (f jsonFormat) mentions(text string) []statement {
	var statements []statement
	for _, match := range f.key.FindAllStringSubmatch(text, -1) {
		statements = append(statements, statement{Verdict: verdict.Verdict{Outcome: f.words.outcome(match[1])}})
	}
	return statements
}

// standsAlone reports whether an object between two texts is an answer, and not
// something that a sentence is about.
func standsAlone(before, after string) bool {
	const wrapping = " \t\r`[]*\uFEFF"
	before, after = before[max(0, len(before)-reach):], after[:min(len(after), reach)]
	lead := strings.TrimRight(answerTag.ReplaceAllString(before, ""), wrapping)
	lead = strings.TrimSuffix(lead, "```json")
	startsLine := lead == "" || strings.HasSuffix(lead, "\n") || strings.HasSuffix(lead, "}")
	ownSentence := sentenceStart.MatchString(lead) && sentenceOver.MatchString(after) ||
		strings.HasSuffix(lead, ":") && strings.TrimLeft(after, wrapping+"\n.") == ""
	return (startsLine || ownSentence) && !attributed(before)
}

var (
	answerTag     = regexp.MustCompile(answerTags)
	sentenceStart = regexp.MustCompile(`(?i)(?:[.!]|\b(?:answer|result|verdict|json|evaluation|assessment|judge?ment)\b[^.:\n]*:[*_]*)$`)
	sentenceOver  = regexp.MustCompile("^[\\s`\\]*.]*(?:</\\w+>|\\p{Lu}[^.!\\n]{0,40}[.!]?)?\\s*$")
)

// objectLength finds the brace that closes the one which the text starts with.
func objectLength(text string) (length int, closed bool) {
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case !inString && c == '{':
			depth++
		case !inString && c == '}':
			if depth--; depth == 0 {
				return i + 1, true
			}
		}
	}
	return len(text), false
}
