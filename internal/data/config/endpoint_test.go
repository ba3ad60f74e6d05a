package config

import (
	"maps"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"
)

func endpointOf(t *testing.T, text string) (e Endpoint) {
	t.Helper()
	if err := yaml.Load([]byte("{"+text+"}"), &e, yaml.WithKnownFields()); err != nil {
		t.Fatal(err)
	}
	return e
}

func TestAKeyGoesOnlyWhereItWasNamedFor(t *testing.T) {
	for text, want := range map[string]string{
		"model: openai/m":                     "chat m https://api.openai.com/v1 OPENAI_API_KEY",
		"model: openrouter/maker/m":           "chat maker/m https://openrouter.ai/api/v1 OPENROUTER_API_KEY",
		"model: 'ollama/m:8b'":                "chat m:8b http://127.0.0.1:11434/v1 ",
		"model: google/m, api_key_env: OTHER": "gemini m https://generativelanguage.googleapis.com OTHER",

		"model: openai/m, base_url: 'http://h/v1/', api: responses":       "responses m http://h/v1 ",
		"model: openai/m, base_url: 'http://h/v1/chat/completions'":       "chat m http://h/v1 ",
		"model: anthropic/m, base_url: 'http://h/v1/messages'":            "messages m http://h ",
		"model: anthropic/m, base_url: 'http://h/v1'":                     "messages m http://h ",
		"model: google/m, base_url: 'http://h/v1beta', api_key_env: MINE": "gemini m http://h MINE",
	} {
		e := endpointOf(t, text)
		_, err := e.Check()
		route := e.Route()
		if got := strings.Join([]string{string(route.API), route.Model, route.BaseURL, route.KeyEnv}, " "); got != want || err != nil {
			t.Errorf("%s: %q, error %v", text, got, err)
		}
	}
}

func TestBadEndpointNamesItsKeyAndNoSecret(t *testing.T) {
	for text, want := range map[string]string{
		"": "model", "model: gpt": "model", "model: openai/": "model", "model: maker/m": "model",
		"model: openai/m, api: soap":                     "api",
		"model: anthropic/m, api: responses":             "api",
		"model: openai/m, api_key_env: sk-secret":        "api_key_env",
		"model: openai/m, base_url: 'localhost:8080'":    "base_url",
		"model: openai/m, base_url: 'http://a:secret@h'": "base_url",
		"model: openai/m, base_url: 'http://h?k=secret'": "base_url",
		"model: openai/m, effort: hihg":                  "effort",
		"model: openai/m, temperature: .nan":             "temperature",
		"model: openai/m, max_output_tokens: -1":         "max_output_tokens",
		"model: openai/m, retries: -1":                   "retries",
		"model: openai/m, requests_per_minute: -1":       "requests_per_minute",
		"model: openai/m, price: {output: 1}":            "price",
		"model: openai/m, price: {input: 1, output: -1}": "price",
	} {
		if key, err := endpointOf(t, text).Check(); key != want || err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: key %q, error %v", text, key, err)
		}
	}
}

func TestOnlyWhatCanChangeAnAnswerIsASetting(t *testing.T) {
	const base = "model: openai/m, "
	for text, same := range map[string]bool{
		"api_key_env: K, price: {input: 1}, timeout: 5, retries: 1, requests_per_minute: 9, vision: true, api: chat": true,

		"effort: low": false, "temperature: 0": false, "max_output_tokens: 9": false,
		"vision: false": false, "api: responses": false, "base_url: 'http://h'": false,
	} {
		if maps.Equal(endpointOf(t, base).Settings(), endpointOf(t, base+text).Settings()) != same {
			t.Errorf("%s: want the same settings: %v", text, same)
		}
	}
}

func TestTimeoutIsSecondsOrHasAUnit(t *testing.T) {
	for _, text := range []string{"timeout: 90", "timeout: 90s", "timeout: 1.5m", "timeout: 90.0"} {
		if got := endpointOf(t, text).Timeout.Or(time.Hour); got != 90*time.Second {
			t.Errorf("%s is %s", text, got)
		}
	}
	for _, text := range []string{"timeout: soon", "timeout: -1", "timeout: [1]"} {
		if yaml.Load([]byte(text), new(Endpoint)) == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}
