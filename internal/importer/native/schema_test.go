package native

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/testutil/schematest"
)

const schemaPath = "../../../schemas/run.schema.json"

func TestSchemaHasTheKeysOfTheCode(t *testing.T) {
	schematest.Load(t, schemaPath).HasKeysOf(t, reflect.TypeFor[line](), "json")
}

func TestSchemaAgreesWithReaderAndWriter(t *testing.T) {
	schema := schematest.Load(t, schemaPath)
	validate := func(data []byte) error {
		var value any
		if err := json.Unmarshal(data, &value); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
	for given, valid := range map[string]bool{
		`{"run_id": 7, "instruction": "Save it", "team": "red"}`: true,
		`{"messages": [{"role": "user", "content": "Save it"}]}`: true,
		`{"run_id": "r2", "task_id": "t", "kind": "question", "parent": {"run_id": "r1"}, "instruction": "Ask", "expected": "42",
		  "steps": ["look", {"role": "user", "message": "Go on"}], "files": [{"path": "a.txt", "text": "A"}], "final_message": "42",
		  "claimed": null, "usage": {"cost_usd": 0.5}, "gt_success": true, "label_origin": "checker", "pass_rule": 2}`: true,
		`{"run_id": "r1"}`: false,
		`{"run_id": "r1", "instruction": "Save it", "kind": "riddle"}`:      false,
		`{"run_id": "r1", "instruction": "Save it", "gt_success": "maybe"}`: false,
	} {
		var blobs blob.Memory
		r, truth, byCode := Decode([]byte(given), &blobs, nil)
		if bySchema := validate([]byte(given)); (bySchema == nil) != valid || (byCode == nil) != valid {
			t.Fatalf("%s\nschema: %v\ncode: %v", given, bySchema, byCode)
		}
		if !valid {
			continue
		}
		var written bytes.Buffer
		if err := Encode(&written, r, truth, &blobs); err != nil {
			t.Fatal(err)
		}
		if err := validate(written.Bytes()); err != nil {
			t.Errorf("%s%v", &written, err)
		}
	}
}
