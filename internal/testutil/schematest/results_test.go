package schematest

import (
	"testing"

	"github.com/go-json-experiment/json"
)

func TestAnUnlistedKeyFailsOurTestsAndNotAUsersValidator(t *testing.T) {
	published := Load(t, "../../../schemas/results/doctor.schema.json")
	for _, c := range []struct {
		output         string
		ours, forUsers bool
	}{
		{`{"schema":1,"warnings":[],"checks":[{"name":"a","ok":true,"message":""}]}`, true, true},
		{`{"schema":1,"warnings":[],"checks":[],"later":1}`, false, true},
		{`{"schema":1,"warnings":[],"checks":[{"name":"a","ok":true,"message":"","later":1}]}`, false, true},
		{`{"schema":1,"warnings":[],"checks":[{"name":"a","ok":null,"message":""}]}`, false, false},
		{`{"schema":1,"warnings":[]}`, false, false},
	} {
		if err := CheckResult("doctor", c.output); (err == nil) != c.ours {
			t.Errorf("our check of %s: %v", c.output, err)
		}
		var value any
		if err := json.Unmarshal([]byte(c.output), &value); err != nil {
			t.Fatal(err)
		}
		if err := published.Validate(value); (err == nil) != c.forUsers {
			t.Errorf("a user's check of %s: %v", c.output, err)
		}
	}
	if CheckResult("doctor", "") == nil || CheckResult("none", "{}") == nil {
		t.Error("no output, or a command with no schema, passed")
	}
}
