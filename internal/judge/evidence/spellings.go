package evidence

import (
	"fmt"
	"html"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"
)

var quotings = []*strings.Replacer{
	// A terminal.
	strings.NewReplacer("\n", "\r\n"),
	// Python's repr.
	strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`, `'`, `\'`),
	// A shell.
	strings.NewReplacer(`'`, `'\''`),
	// Python's shlex.
	strings.NewReplacer(`'`, `'"'"'`),
	// A browser.
	strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;"),
	// Python's html.
	strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#x27;"),
}

// spellings gives a text as it is and as common programs quote it, each also inside JSON.
func spellings(text string) []string {
	once := append(inJSON(text),
		text, html.EscapeString(text), url.QueryEscape(text), url.PathEscape(text))
	for _, quoting := range quotings {
		once = append(once, quoting.Replace(text))
	}
	var all []string
	for _, spelling := range once {
		all = append(append(all, spelling), inJSON(spelling)...)
	}
	return all
}

// inJSON gives a text as JavaScript, Go and Python put it in a JSON string.
func inJSON(text string) []string {
	quoted, _ := jsontext.AppendQuote(nil, valid(text)) // fails only on invalid UTF-8
	escaped := string(quoted[1 : len(quoted)-1])
	var ascii strings.Builder
	for _, unit := range utf16.Encode([]rune(escaped)) {
		if unit > unicode.MaxASCII {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		} else {
			ascii.WriteByte(byte(unit))
		}
	}
	return []string{escaped, htmlSafe.Replace(escaped), ascii.String()}
}

var htmlSafe = strings.NewReplacer("&", `\u0026`, "<", `\u003c`, ">", `\u003e`)
