package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/overrule/overrule/internal/testutil/schematest"
)

const schemaPath = "../../../schemas/overrule.schema.json"

func TestSchemaHasTheKeysOfTheCode(t *testing.T) {
	schematest.Load(t, schemaPath).HasKeysOf(t, reflect.TypeFor[Config](), "yaml")
}

// verdictsOn says what the schema and the code make of a file.
func verdictsOn(t *testing.T, content string) (bySchema, byCode error) {
	t.Helper()
	var value any
	if err := yaml.Unmarshal([]byte(content), &value); err != nil {
		t.Fatal(err)
	}
	_, byCode = loadFile(t, content)
	return schematest.Load(t, schemaPath).Validate(value), byCode
}

func TestSchemaAndCodeAcceptEveryFileInTheDocs(t *testing.T) {
	pages, err := filepath.Glob("../../../docs/*/*.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```yaml\n((?:judges|reviewers|readers|environment|agents|checkers):.*?)```")
	examples := 0
	for _, page := range append(pages, "../../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range example.FindAllSubmatch(text, -1) {
			examples++
			if bySchema, byCode := verdictsOn(t, string(match[1])); bySchema != nil || byCode != nil {
				t.Errorf("%s:\n%s\nschema: %v\ncode: %v", page, match[1], bySchema, byCode)
			}
		}
	}
	if examples == 0 {
		t.Error("the docs have no example")
	}
}

func TestSchemaAndCodeRefuseTheSameMistakes(t *testing.T) {
	for _, setting := range []string{"engine: x", "kind: oracle", "effort: lots", "range: [1]", "evidence: {screenshots: 0}", "price: {input: -1, output: 1}"} {
		if bySchema, byCode := verdictsOn(t, "judges:\n  a: {model: openai/m, "+setting+"}\n"); bySchema == nil || byCode == nil {
			t.Errorf("%s\nschema: %v\ncode: %v", setting, bySchema, byCode)
		}
	}
}
