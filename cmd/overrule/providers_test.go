package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/testutil/modeltest"
)

func TestEveryProviderJudgesAScreenshotAndKeepsNoKey(t *testing.T) {
	const key = "dummy-0123456789"
	var screenshot bytes.Buffer
	if err := png.Encode(&screenshot, image.NewGray(image.Rect(0, 0, 32, 32))); err != nil {
		t.Fatal(err)
	}
	dir, config := t.TempDir(), "judges:\n"
	var servers []*modeltest.Server
	for i, model := range []string{
		"openai/m", "openai/m, api: responses", "anthropic/m", "google/m", "openrouter/maker/m", "ollama/m",
	} {
		server := modeltest.Start(t, modeltest.InTurn(
			modeltest.Response{Status: 429, Text: "slow down, " + key},
			modeltest.Response{
				Reasoning: "VERDICT: SUCCESS",
				Text:      key + "\nVERDICT: FAIL",
				Tokens:    verdict.Tokens{Input: 1000, Cached: 800, Output: 50},
			}))
		servers = append(servers, server)
		config += fmt.Sprintf(
			"  j%d: {model: %s, base_url: %q, api_key_env: MY_KEY, price: {input: 2, cached_input: 0.2, output: 10}}\n",
			i, model, server.BaseURL())
	}
	writeFile(t, dir, "overrule.yaml", config)
	writeFile(t, dir, "shot.png", screenshot.String())
	writeFile(t, dir, "runs.jsonl",
		`{"run_id":"r","instruction":"Save.","steps":[{"action":"wait","screenshot":"shot.png"}],"gt_success":false}`)
	command(t, dir, "import", "runs.jsonl").exits(0)
	judge := command(t, dir, "judge")
	judge.Env = append(judge.Env, "MY_KEY="+key)
	judge.exits(0)

	score := command(t, dir, "score", "--format", "json").exits(0)
	for i, server := range servers {
		all := score.get(fmt.Sprintf(`judges.#(name=="j%d").all`, i))
		if all.Get("tn").Int() != 1 || math.Abs(all.Get("cost_usd").Num-0.00106) > 1e-12 {
			t.Errorf("j%d: %s", i, all.Raw)
		}
		if requests := server.Requests(); len(requests) != 2 || requests[1].Key() != key || len(requests[1].Images()) != 1 {
			t.Errorf("j%d: want two requests, with the key and the screenshot, and got %d", i, len(requests))
		}
	}
	if output := judge.stdout.String() + judge.stderr.String(); strings.Contains(output, key) {
		t.Errorf("the key was printed: %s", output)
	}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.Contains(data, []byte(key)) {
			t.Errorf("%s holds the key", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
