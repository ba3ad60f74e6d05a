package schematest

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"
)

// started is the folder of the package under test, which a test may leave.
var started, startedErr = os.Getwd()

// results are the schemas of schemas/results by name, changed to refuse a key that they do not list.
var results = sync.OnceValues(func() (map[string]*jsonschema.Resolved, error) {
	inRepository := strings.LastIndex(filepath.ToSlash(started), "/internal/")
	if inRepository < 0 {
		return nil, errors.Join(startedErr, errors.New("the tests did not start under internal/"))
	}
	folder := filepath.Join(started[:inRepository], "schemas", "results")
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	schemas := map[string]*jsonschema.Resolved{}
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".schema.json")
		if schemas[name], err = loadClosed(filepath.Join(folder, file.Name())); err != nil {
			return nil, err
		}
	}
	return schemas, nil
})

func loadClosed(path string) (*jsonschema.Resolved, error) {
	schema, err := read(path)
	if err != nil {
		return nil, err
	}
	for _, object := range append(slices.Collect(maps.Values(schema.Defs)), schema) {
		if object.Properties != nil {
			object.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
		}
	}
	return schema.Resolve(nil)
}

// CheckResult validates each JSON value in output, which must have at least one. Unlike a
// user's validator, it refuses a key that the schema does not list.
func CheckResult(name, output string) error {
	schemas, err := results()
	if err != nil {
		return err
	}
	schema, known := schemas[name]
	if !known {
		return errors.New("it has no schema: list it in internal/testutil/resultschema/results_test.go")
	}
	decoder := jsontext.NewDecoder(strings.NewReader(output))
	for count := 0; ; count++ {
		var value any
		err := json.UnmarshalDecode(decoder, &value)
		if errors.Is(err, io.EOF) && count > 0 {
			return nil
		}
		if err == nil {
			err = schema.Validate(value)
		}
		if err != nil {
			return err
		}
	}
}
