package transcript

import (
	"strings"

	"github.com/overrule/overrule/internal/base/lazy"
	"github.com/overrule/overrule/internal/data/steps"
)

// Task lays out an instruction, of which the page shows the start.
func (p *Page) Task(text string) []Block { return p.inOnePiece(text, taskShape) }

// Claim lays out an agent's final message, for a narrow column.
func (p *Page) Claim(text string) []Block {
	if _, isJSON := steps.ParseJSON(steps.Clean(text)); isJSON {
		p.whole = ""
		return p.output(text, claimAsJSON)
	}
	return p.inOnePiece(text, claimShape)
}

func (p *Page) inOnePiece(text string, s shape) []Block {
	p.whole = ""
	if text = steps.Clean(text); text == "" {
		return nil
	}
	return []Block{{Text: p.text(text, s)}}
}

// Message lays out what a judge said. All of it is at the address whole, if any.
func (p *Page) Message(text, whole string) []Block {
	p.whole = whole
	return p.prose(text, messageShape)
}

// prose lays out a message, with the code between Markdown's fences as code.
func (p *Page) prose(text string, s shape) (blocks []Block) {
	text = steps.Clean(text)
	if _, isJSON := steps.ParseJSON(text); isJSON {
		return p.output(text, codeShape)
	}
	if diff := parseDiff(text, mostDiffLinesInStep); diff != nil {
		return []Block{{Diff: diff}}
	}
	if strings.Count(text, "```") > mostBlocks {
		return []Block{{Text: p.text(text, s)}}
	}
	for text != "" {
		before, language, code, after := cutFence(text)
		if before = steps.Clean(before); before != "" {
			blocks = append(blocks, Block{Text: p.text(before, s)})
		}
		if code = steps.Clean(code); code != "" {
			blocks = append(blocks, p.code(code, language, codeShape))
		}
		text = after
	}
	return blocks
}

var openingFence = lazy.Regexp("^(`{3,})([\\w+#.-]*)$")

// cutFence cuts a text around its first fenced code. A fence that is never closed is text.
func cutFence(text string) (before, language, code, after string) {
	fence, opened, start, at := "", 0, 0, 0
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if fence != "" && trimmed == fence {
			return text[:opened], language, text[start:at], text[at+len(line):]
		}
		if fence == "" && strings.HasPrefix(trimmed, "```") {
			if found := openingFence().FindStringSubmatch(trimmed); found != nil {
				fence, language, opened, start = found[1], found[2], at, at+len(line)
			}
		}
		at += len(line)
	}
	return text, "", "", ""
}
