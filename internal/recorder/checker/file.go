package checker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/base/input"
)

// maxDocument is the largest file or response that is read, in bytes.
const maxDocument = 32 << 20

func (c *Checker) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(c.Dir, name)
}

func (c *Checker) readFile(_ context.Context, subject Subject) ([]any, error) {
	var outside error
	path := c.path(subject.Values.fill(c.File, func(value string) string {
		if !filepath.IsLocal(value) {
			outside = fmt.Errorf("the value %q is not a name inside the checker's folder", value)
		}
		return value
	}))
	if outside != nil {
		return nil, outside
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case c.JSONPath == "" && (c.Match == "exists" || c.Match == "absent"):
		return []any{info.Name()}, nil
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return c.readDocument(file, subject.Values)
}

// readDocument gives a text whole, or the value at the checker's JSON path.
func (c *Checker) readDocument(r io.Reader, values Values) ([]any, error) {
	data, err := io.ReadAll(io.LimitReader(input.Text(r), maxDocument+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxDocument:
		return nil, fmt.Errorf("there is more to read than the limit of %d MiB", maxDocument>>20)
	case c.JSONPath == "":
		return []any{strings.TrimSpace(string(data))}, nil
	case !gjson.ValidBytes(data):
		return nil, fmt.Errorf("json_path needs JSON, and this starts %.60q", data)
	}
	var found []any
	path := values.fill(toGJSONPath(c.JSONPath), gjson.Escape)
	for _, value := range gjson.GetBytes(data, path).Array() {
		if value.IsBool() {
			found = append(found, value.Bool())
		} else if value.Type != gjson.Null {
			found = append(found, value.String())
		}
	}
	return found, nil
}

var arrayIndex = regexp.MustCompile(`\[(\d+)\]`)

// toGJSONPath turns $.users[0].email into users.0.email. Left as it is, such a path would
// find nothing, with no error.
func toGJSONPath(path string) string {
	return strings.TrimPrefix(
		arrayIndex.ReplaceAllString(strings.TrimPrefix(path, "$"), ".$1"), ".")
}
