package resultschema

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/overrule/overrule/internal/testutil/generated"
)

const (
	folder = "../../../schemas/results"
	suffix = ".schema.json"
)

func TestGeneratedSchemasAreThoseOfTheTypes(t *testing.T) {
	d := readDescriptions(t)
	for name, forms := range results {
		schema := schemaOf(t, "Overrule's result: "+name, forms, d)
		generated.File(t, filepath.Join(folder, name+suffix), string(schema))
	}
	files, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if results[strings.TrimSuffix(file.Name(), suffix)] == nil {
			t.Errorf("%s is not listed in results_test.go", file.Name())
		}
	}
	d.check(t)
}

// descriptions say what each key means, by the type that declares it.
type descriptions struct {
	text  map[string]map[string]string
	asked map[string][]string
}

func readDescriptions(t *testing.T) *descriptions {
	d := &descriptions{asked: map[string][]string{}}
	data, err := os.ReadFile("descriptions.yaml")
	if err == nil {
		err = yaml.Unmarshal(data, &d.text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func (d *descriptions) of(owner, key string) string {
	if !slices.Contains(d.asked[owner], key) {
		d.asked[owner] = append(d.asked[owner], key)
	}
	return d.text[owner][key]
}

// check fails for a key with no description, and for a description with no key.
func (d *descriptions) check(t *testing.T) {
	var missing strings.Builder
	for _, owner := range slices.Sorted(maps.Keys(d.asked)) {
		keys := slices.DeleteFunc(slices.Clone(d.asked[owner]), func(key string) bool { return d.text[owner][key] != "" })
		if len(keys) > 0 {
			missing.WriteString("\n" + owner + ":\n  " + strings.Join(keys, ":\n  ") + ":")
		}
	}
	if missing.Len() > 0 {
		t.Errorf("give each of these keys a line in descriptions.yaml:%s", &missing)
	}
	for owner, keys := range d.text {
		for key := range keys {
			if !slices.Contains(d.asked[owner], key) {
				t.Errorf("descriptions.yaml has %s in %s, which no result has", key, owner)
			}
		}
	}
}
