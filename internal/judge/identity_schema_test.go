package judge

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/need"
)

// keyEdits has, for each key of a judge, a declaration with a place for its value, and two values.
func keyEdits() map[string][3]string {
	const (
		model    = "model: openai/m, "
		template = model + "prompt: p.md, "
		reward   = `kind: reward, url: "$URL", `
		classify = reward + "scorer: classify, "
		command  = "kind: command, command: [judge], "
		agent    = "kind: agent, harness: codex, program: ./cli, " + model
	)
	return map[string][3]string{
		"kind":                 {model + "kind: ?", "model", "reward"},
		"vision":               {model + "vision: ?", "true", "false"},
		"evidence.text_bytes":  {model + "evidence: {text_bytes: ?}", "5000", "6000"},
		"evidence.screenshots": {model + "evidence: {screenshots: ?}", "2", "3"},
		"evidence.image_side":  {model + "evidence: {image_side: ?}", "200", "300"},
		"range":                {model + "range: ?", "[0, 1]", "[0, 2]"},
		"threshold":            {model + "threshold: ?", "0.2", "0.3"},
		"timeout":              {model + "timeout: ?", "5s", "6s"},
		"family":               {model + "family: ?", "a", "b"},
		"model":                {"model: ?", "openai/a", "openai/b"},
		"prompt":               {model + "prompt: ?", "strict", "p.md"},
		"reply.structured":     {model + "reply: {structured: ?}", "true", "false"},
		"reply.json":           {template + "reply: {json: ?}", "a", "b"},
		"reply.pattern":        {template + "reply: {pattern: ?}", "a", "b"},
		"reply.pass":           {template + "reply: {json: a, pass: ?, fail: [c]}", "[a]", "[b]"},
		"reply.fail":           {template + "reply: {json: a, pass: [c], fail: ?}", "[a]", "[b]"},
		"criteria":             {model + "criteria: {a: ?}", "{ask: x}", "{ask: x, weight: 2}"},
		"base_url":             {model + `base_url: "$URL/?"`, "a", "b"},
		"api":                  {model + "api: ?", "chat", "responses"},
		"api_key_env":          {model + "api_key_env: ?", "A", "B"},
		"headers_env":          {model + "headers_env: {A: ?}", "A", "B"},
		"service_account_file": {`model: vertex/m, base_url: "$URL/v1", service_account_file: ?`, "a", "b"},
		"moved_from":           {model + "?", `base_url: "$URL/a"`, `base_url: "$URL/b", moved_from: "$URL/a"`},
		"effort":               {model + "effort: ?", "low", "high"},
		"temperature":          {model + "temperature: ?", "0", "1"},
		"max_output_tokens":    {model + "max_output_tokens: ?", "20", "30"},
		"extra_body":           {model + "extra_body: {a: ?}", "1", "2"},
		"stream":               {model + "stream: ?", "true", "false"},
		"retries":              {model + "retries: ?", "1", "2"},
		"requests_per_minute":  {model + "requests_per_minute: ?", "1", "2"},
		"price":                {model + "price: {input: ?, output: 1}", "1", "2"},
		"scorer":               {reward + "scorer: ?", "classify", "pooling"},
		"url":                  {`kind: reward, url: "$URL/?"`, "a", "b"},
		"score":                {reward + "score: ?", "a", "b"},
		"body":                 {reward + `body: {?: "{prompt}"}`, "a", "b"},
		"chat_template":        {classify + "chat_template: ?", "true", "false"},
		"logit":                {classify + "logit: ?", "true", "false"},
		"price_per_call":       {command + "price_per_call: ?", "1", "2"},
		"command":              {"kind: command, command: [judge, ?]", "a", "b"},
		"depends_on":           {command + "depends_on: [?]", "p.md", "cli"},
		"harness":              {"kind: agent, program: ./cli, " + model + "harness: ?", "codex", "grok"},
		"program":              {"kind: agent, harness: codex, " + model + "program: ?", "./cli", "./copy"},
		"interpreter":          {agent + "interpreter: ?", "/bin/sh", "/bin/bash"},
		"binds":                {agent + "binds: [?]", "p.md", "copy"},
		"other_models":         {agent + "other_models: {?: null}", "a", "b"},
		"limits.processes":     {agent + "limits: {processes: ?}", "100", "200"},
		"limits.folder_mb":     {agent + "limits: {folder_mb: ?}", "100", "200"},
		"limits.requests":      {agent + "limits: {requests: ?}", "100", "200"},
		"fingerprint":          {"kind: python, fingerprint: ?", "a", "b"},
		"version":              {"kind: python, fingerprint: a, version: ?", "a", "b"},
	}
}

// schemaKeys finds the keys that hold a value, by their dotted paths.
func schemaKeys(prefix string, object gjson.Result, found map[string]gjson.Result) {
	for key, node := range object.Get("properties").Map() {
		if node.Get("properties").Exists() {
			schemaKeys(prefix+key+".", node, found)
		} else {
			found[prefix+key] = node
		}
	}
}

// The manual marks the keys whose change makes a user pay for every verdict again. It takes
// those marks from the schema.
func TestTheSchemaMarksTheKeysThatChangeTheIdentity(t *testing.T) {
	schema, err := os.ReadFile("../../schemas/overrule.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	keys, edits := map[string]gjson.Result{}, keyEdits()
	schemaKeys("", gjson.GetBytes(schema, "$defs.judge"), keys)
	if len(keys) != len(edits) {
		t.Errorf("the schema has %d keys, and keyEdits has %d", len(keys), len(edits))
	}
	for path, edit := range edits {
		t.Run(path, func(t *testing.T) {
			if strings.Contains(edit[0], "kind: agent") {
				need.Program(t, "bwrap")
			}
			d := newFixture(t)
			d.write("p.md", "Judge this.\n{steps}\n")
			d.write("cli", "#!/bin/sh\necho 'cli 1.2.3'\n")
			d.write("copy", "#!/bin/sh\necho 'cli 1.2.3'\n")
			with := func(value string) string {
				return d.describe(strings.Replace(edit[0], "?", value, 1)).Identity
			}
			if !keys[path].Exists() {
				t.Fatal("the schema lacks this key")
			}
			marked := keys[path].Get("x-identity").Bool()
			if changes := with(edit[1]) != with(edit[2]); changes != marked {
				t.Errorf("changes the identity: %v; is marked so: %v", changes, marked)
			}
			// Where a key is part of the identity, that shows whether the stated default is the real one.
			byDefault := keys[path].Get("default")
			if marked && byDefault.Exists() && with(byDefault.Raw) != with("null") {
				t.Errorf("the default is not %s", byDefault.Raw)
			}
		})
	}
}
