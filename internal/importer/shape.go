package importer

import (
	"io"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/input"
	"github.com/overrule/overrule/internal/importer/scan"
)

// Shape is the keys of the first objects in a JSON file, in lower case, with the
// kinds of their values. It is empty for any other file.
type Shape map[string]jsontext.Kind

// Has reports whether there are all of the keys.
func (s Shape) Has(keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return s[key] == 0 })
}

// HasList reports whether a key holds a list.
func (s Shape) HasList(key string) bool { return s[key] == '[' }

// Shape looks at the start of a file, if its name is that of JSON or the user named it.
// It is for Find, and not safe for concurrent use.
func (t *Tree) Shape(name string) Shape {
	shape, known := t.shapes[name]
	extension := path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	if known || name != t.NamedFile && extension != ".json" && extension != ".jsonl" && extension != ".ndjson" {
		return shape
	}
	// A damaged file has the keys before the damage, and its format's reader names the fault.
	_ = t.ReadText(name, func(_ string, r io.Reader) error {
		shape = scan.FirstKeys(io.LimitReader(r, input.MaxLine), "simulations", "samples")
		return nil
	})
	t.shapes[name] = shape
	return shape
}

// FileSources makes a source of each free file that fits, and takes it. A file that the
// user named together with its format always fits.
func (t *Tree) FileSources(fits func(name string, shape Shape) bool, read func(r *Reader, name string) error) (sources []Source) {
	for _, name := range t.Available() {
		if t.IsForced(name) || fits(name, t.Shape(name)) {
			t.Take(name)
			sources = append(sources, Source{name, func(r *Reader) error { return read(r, name) }})
		}
	}
	return sources
}
