// Package schematest checks that the JSON Schemas in schemas/ match the code that reads
// or writes their formats.
package schematest

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"
)

// Schema is a schema file that is ready to validate values.
type Schema struct{ *jsonschema.Resolved }

// Load reads a schema.
func Load(t *testing.T, path string) Schema {
	t.Helper()
	schema, err := read(path)
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return Schema{resolved}
}

func read(path string) (*jsonschema.Schema, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var schema jsonschema.Schema
	return &schema, json.Unmarshal(data, &schema)
}

// HasKeysOf fails the test unless each object that the schema spells out has
// just the keys that the struct in its place has under tag.
func (s Schema) HasKeysOf(t *testing.T, root reflect.Type, tag string) {
	t.Helper()
	var compare func(path string, schema *jsonschema.Schema, typ reflect.Type)
	compare = func(path string, schema *jsonschema.Schema, typ reflect.Type) {
		if schema == nil {
			return
		}
		if name, isRef := strings.CutPrefix(schema.Ref, "#/$defs/"); isRef {
			schema = s.Schema().Defs[name]
		}
		switch kind := typ.Kind(); {
		case kind == reflect.Pointer:
			compare(path, schema, typ.Elem())
		case kind == reflect.Slice:
			compare(path, schema.Items, typ.Elem())
		case kind == reflect.Map:
			compare(path, schema.AdditionalProperties, typ.Elem())
		case kind == reflect.Struct && schema.Properties != nil:
			fields := keysOf(typ, tag)
			got := slices.Sorted(maps.Keys(schema.Properties))
			want := slices.Sorted(maps.Keys(fields))
			if !slices.Equal(got, want) {
				t.Errorf("at %s the schema has\n%v\nand the code has\n%v", path, got, want)
			}
			for key, field := range fields {
				compare(path+"."+key, schema.Properties[key], field)
			}
		}
	}
	compare("$", s.Schema(), root)
}

func keysOf(typ reflect.Type, tag string) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(typ) {
		if key, _, _ := strings.Cut(field.Tag.Get(tag), ","); key != "" && key != "-" {
			keys[key] = field.Type
		}
	}
	return keys
}
