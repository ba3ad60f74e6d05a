package parse

// Parts that several patterns share.
const (
	backtick = "`"
	// decoration is what Markdown, HTML and chat habits put around a word.
	decoration = `(?:[\s\p{Zs}*_` + backtick + `"'“”‘’«»\[\](){}\p{So}\x{FE0F}\x{200B}]` +
		`|</?(?:b|strong|i|em|code|p|span)>)*`
	answerTags  = `</?(?:answer|final|result|output|json)>`
	eitherWord  = `(?:success|pass|fail|failure|true|false|yes|no)`
	alternative = `(?:\||/|\\\||\bor\b|-+>|=>|→)`
	// secondChoice is the word after an alternative, which may repeat the label.
	secondChoice = decoration + `(?:verdict` + decoration + `:` + decoration + `)?` + eitherWord
)

// These find the label, and read what stands before it.
var (
	verdictLabel = lazyRegexp(`(?i)(?:\b|_)verdict` + decoration +
		`(?:\\?[:：=–—>→|]|-\s|\b(is|(?:must|should) be)\b:?|$)`)
	// lineStart may stand before the label on a line that is the judge's own.
	lineStart = lazyRegexp(`(?i)^(?:` +
		`[\s\p{Zs}*_#•+=(|\-` + backtick + `\[<\p{So}\x{FE0F}\x{FEFF}]` +
		`|\d+[.)]|<(?:b|strong|p|h\d)>` +
		`|(?:final|my|overall|the|so|thus|therefore|answer|result|conclusion)\b[,:]?)*$`)
	clauseEnd = lazyRegexp(`(?i)[.!;,—][\s*_` + backtick + `]+` +
		`(?:(?:final|my|overall|the|so|thus|hence|therefore)\b,?\s*)*$`)
	// earlierSentences matches all but the last sentence. The dot in a file's name ends none.
	earlierSentences = lazyRegexp(`^.*[.!][\s*_"”)\x60]`)
)

// These read what follows the label.
var (
	firstWord = lazyRegexp(`^` + decoration + `\|?` + decoration + `(\pL+)` +
		`(?:</\w+>|[*_` + backtick + `"'”’»\])}\p{So}\x{FE0F}\s\p{Zs}])*(.*)$`)
	reasonLabel = lazyRegexp(`(?i)^[\s;,.|–—*_-]*reason(?:ing)?[*_]*\s*[:：][*_\s]*`)
	explanation = lazyRegexp(
		`^(?:[;,.!:(–—。]|-\s|(?i:because|since)\b|\p{Lu}\p{Ll}+ \S+ )`)
	negatedPass = lazyRegexp(`(?i)^` + decoration + `not[\s*_-]+(?:an? )?(?:succe|pass)`)
	// alternativeAfter finds the rest of a choice, as in "SUCCESS or FAIL".
	alternativeAfter = lazyRegexp(`(?i)^` + decoration + alternative + secondChoice + `\b`)
	// hedge finds words that cast doubt on a pass, unless they are in a match of noProblems.
	hedge = lazyRegexp(`(?i)\?|n['’]t\b|^\W*0\W*$` +
		`|\b(?:not|no|never|but|if|unless|except|or|however|though|although` +
		`|maybe|perhaps|possibly|unclear|uncertain|unlikely|assuming|presumably` +
		`|unverifi\w+|unconfirmed|unproven|undone|incomplete|pending|missing|cannot` +
		`|partial\w*|partly|mostly|almost|nearly|only|fail\w*|false|wrong|would` +
		`|claim(?:s|ed)|according|supposedly|allegedly|quot\w+|(?:agent|it) (?:says|said)` +
		`|(?:says|said|wrote|per) the agent|(?:wrote|claim)\W*$)\b`)
	noProblems = lazyRegexp(`(?i)\b(?:no|none|nothing|without|0) (?:\w+ )?` +
		`(?:errors?|issues?|problems?|violations?|mistakes?|fail\w+|missing)\b`)
)

// These find text that states no verdict of the judge's.
var (
	// emptyMarkup is TeX, answer tags, a model's special tokens and a table's outer bars.
	emptyMarkup = lazyRegexp(`\$*\\(?:boxed|text|textbf)\{|\}+\$+|` + answerTags +
		`|<\|\w+\|>|<br ?/?>|\s\|\s*$|[\s=。]+$`)
	// formatEcho is the judge repeating how it was told to answer.
	formatEcho = lazyRegexp(`(?i)verdict` + decoration + `:[\s<]*` +
		decoration + eitherWord + decoration + `(?:\||/|,?\s*\bor\b)` +
		secondChoice + decoration + `(?:$|[.,;>:]|\s)`)
	// quoteTag opens or closes a stretch of the record that the reply repeats.
	quoteTag = lazyRegexp(`^\s*<(/?)(?:instruction|steps|final_message|quote|blockquote` +
		`|agent|transcript|trajectory)[\w-]*>\s*$`)
)
