package web

import (
	"strings"

	"github.com/overrule/overrule/internal/study"
)

// How many bytes of a text a page holds: among many texts, and where it is the subject.
const (
	shortExcerpt = 4 << 10
	longExcerpt  = 256 << 10
)

// excerpt is the start of a text.
type excerpt struct {
	Text string
	// Whole is where all of it is, if this is not all.
	Whole string
}

func excerptOf(text string, limit int, whole string) excerpt {
	if len(text) <= limit {
		return excerpt{Text: text}
	}
	return excerpt{Text: strings.ToValidUTF8(text[:limit], "") + "…", Whole: whole}
}

// storedExcerpt is the start of a blob. If that cannot be read, the error takes its place,
// so that the rest of the page still shows.
func storedExcerpt(tx *study.Tx, hash string, limit int) excerpt {
	if hash == "" {
		return excerpt{}
	}
	data, err := tx.Blobs().Get(hash)
	if err != nil {
		return excerpt{Text: "[" + err.Error() + "]"}
	}
	return excerptOf(string(data), limit, "/blobs/"+hash)
}

// Long reports whether the text is better folded away.
func (e excerpt) Long() bool { return len(e.Text) > 400 || strings.Count(e.Text, "\n") > 5 }

// Start is the first words, on one line.
func (e excerpt) Start() string {
	words := strings.Join(strings.Fields(e.Text), " ")
	return strings.ToValidUTF8(words[:min(len(words), 160)], "")
}
