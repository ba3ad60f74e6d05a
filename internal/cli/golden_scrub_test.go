package cli

import (
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// goldenMasks replace what depends on the clock, the machine or the build.
var goldenMasks = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`(?s)<style>.*?</style>`), "<style>[STYLE]</style>"},
	{regexp.MustCompile(`data-version="[^"]*"`), `data-version="[VERSION]"`},
	{regexp.MustCompile(`127\.0\.0\.1:\d+`), "127.0.0.1:[PORT]"},
	{regexp.MustCompile(`20\d\d-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d| UTC)?`), "[TIME]"},
	{regexp.MustCompile(`20\d\d-\d\d-\d\d`), "[DATE]"},
	{regexp.MustCompile(`(latency_ms": ?)[\d.]+`), "${1}[MS]"},
	{regexp.MustCompile(`\b\d+ ms\b`), "[MS] ms"},
	{regexp.MustCompile(`\b\d\.\d\d s\b`), "[S] s"},
}

var (
	goldenHash  = regexp.MustCompile(`\b[0-9a-f]{6,64}\b`)
	goldenFloat = regexp.MustCompile(`\b\d+\.\d{11,}(e-\d+)?`)
)

func (g *golden) scrub(text string) string {
	for old, placeholder := range g.varying {
		text = strings.ReplaceAll(text, old, placeholder)
	}
	// A hash is also shown by its start, and the placeholder keeps that length.
	text = goldenHash.ReplaceAllStringFunc(text, func(start string) string {
		for hash, placeholder := range g.varying {
			if strings.HasPrefix(hash, start) {
				return strings.TrimSuffix(placeholder, "]") + ":" + strconv.Itoa(len(start)) + "]"
			}
		}
		return start
	})
	// The last digits differ between processors that do and do not fuse a multiply and an add.
	text = goldenFloat.ReplaceAllStringFunc(text, func(number string) string {
		value, err := strconv.ParseFloat(number, 64)
		g.must(err)
		return strconv.FormatFloat(value, 'g', 9, 64)
	})
	for _, mask := range goldenMasks {
		text = mask.pattern.ReplaceAllString(text, mask.with)
	}
	return text
}

// fileText is what is pinned of a file that a command wrote.
func (g *golden) fileText(name string, tree map[string]string) string {
	text := tree[name]
	if strings.Contains(text, "\x00") {
		return "[binary]\n"
	}
	if path.Base(name) == "SHA256SUMS" {
		// The files hold ports and times. A wrong sum is left in, and so fails.
		for other, content := range tree {
			if path.Dir(other) == path.Dir(name) {
				line := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(content)), path.Base(other))
				text = strings.ReplaceAll(text, line, "[ITS SUM]  "+path.Base(other)+"\n")
			}
		}
	}
	scrubbed := g.scrub(text)
	if g.written[name] == scrubbed && text != "" {
		return "[as above]\n"
	}
	g.written[name] = scrubbed
	return text
}

// varies masks a hash that holds the server's port or the time.
func (g *golden) varies(hash, name string) {
	g.t.Helper()
	if !goldenHash.MatchString(hash) {
		g.t.Fatalf("%s is %q, which is no hash", name, hash)
	}
	if _, known := g.varying[hash]; !known {
		g.varying[hash] = "[" + name + "]"
	}
}

// maskIdentities masks the judges that a line lists, for their port. Built-in ones stay pinned.
func (g *golden) maskIdentities(line, suffix string) {
	g.t.Helper()
	for _, judge := range gjson.Get(g.do(line+" -C study --format json"), "judges").Array() {
		if name := judge.Get("name").Str; name != "self-report" {
			g.varies(judge.Get("identity").Str, "ID "+name+suffix)
		}
	}
}
