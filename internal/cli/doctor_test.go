package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

func runDoctor(t *testing.T, dir string, args ...string) printed {
	t.Helper()
	return overruleWith(t, Plugs{Providers: modeltest.Providers()}, "", append([]string{"doctor", "-C", dir}, args...)...)
}

func TestDoctorChecksEveryJudgeAndSaysHowToMendIt(t *testing.T) {
	t.Setenv("DOCTOR_KEY", "dummy-key")
	t.Setenv("DOCTOR_UNSET", "")
	server := modeltest.Start(t, func(r modeltest.Request) modeltest.Response {
		if r.Key() != "" {
			return modeltest.Response{Status: 401, Text: "wrong key " + r.Key()}
		}
		return modeltest.Response{Text: "I see no image."}
	})
	dir := t.TempDir()
	writeFile(t, dir, "overrule.yaml", fmt.Sprintf(`judges:
  text: {%[1]s, vision: false}
  blind: {%[1]s}
  refused: {%[1]s, api_key_env: DOCTOR_KEY}
  keyless: {%[1]s, api_key_env: DOCTOR_UNSET}
  promptless: {%[1]s, prompt: gone.md}
  script: {kind: command, command: [no-such-program]}
reviewers:
  second: {%[1]s, vision: false}
`, fmt.Sprintf("model: openai/m, base_url: %q", server.BaseURL())))
	got := runDoctor(t, dir, "--format", "json").exits(t, 1, "5 of 9 checks failed")
	for name, want := range map[string]string{
		"judge text": "unknown until price is set", "judge blind": "vision: false", "judge refused": "refused the key in DOCTOR_KEY",
		"judge keyless": "DOCTOR_UNSET is not set", "judge promptless": "gone.md", "judge script": "no-such-program", "reviewer second": "answered",
	} {
		if message := got.get(t, fmt.Sprintf("checks.#(name==%q).message", name)).Str; !strings.Contains(message, want) {
			t.Errorf("%s: %q lacks %q", name, message, want)
		}
	}
	if calls := len(server.Requests()); calls != 6 || strings.Contains(got.stdout+got.stderr, "dummy-key") {
		t.Errorf("%d calls, want 6 and no key in:\n%s%s", calls, got.stdout, got.stderr)
	}
}

func TestDoctorChecksTheStudyItself(t *testing.T) {
	dir := t.TempDir()
	runDoctor(t, dir).exits(t, 2, "overrule import PATH")
	overrule(t, "init", "-C", dir).exits(t, 0)
	overrule(t, "import", "-C", dir, writeFile(t, dir, "runs.jsonl", `{"run_id":"r1","instruction":"Save.","final_message":"Saved."}`)).exits(t, 0)
	runDoctor(t, dir).exits(t, 0, "store")
	if err := os.RemoveAll(filepath.Join(dir, ".overrule", "blobs")); err != nil {
		t.Fatal(err)
	}
	runDoctor(t, dir).exits(t, 1, "FAILED", "backup")
	writeFile(t, dir, "overrule.yaml", "judges:\n  a:\n    model: openai/m\n    timeout: soon\n")
	runDoctor(t, dir).exits(t, 2, "line 4", "such as 90s")
}
