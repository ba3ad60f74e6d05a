package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The inputs are all text, which costs more a byte than screenshots, and no two
// runs share any content.

type object = map[string]any

var (
	random = rand.New(rand.NewPCG(1, 2))
	words  = strings.Split("the |order |flight |\"id\": |error\n"+
		"|/usr/lib |passed |café |1024 |test_case |\t|return ", "|")
)

func text(size int) string {
	var b strings.Builder
	for b.Len() < size {
		b.WriteString(words[random.IntN(len(words))])
	}
	return b.String()
}

func indented(value any) ([]byte, error) {
	return json.Marshal(value, json.Deterministic(true), jsontext.WithIndent("  "))
}

// count takes every third run for a pass, and returns its reward.
func (c *counts) count() float64 {
	c.Runs++
	c.Added++
	if c.Runs%3 != 0 {
		return 0
	}
	c.Pass++
	return 1
}

// writeHarbor writes trials of about 130 kB, as Terminal-Bench's are.
func writeHarbor(dir string, size int64) (want counts, err error) {
	for written := int64(0); written < size; {
		steps := []object{{"step_id": 1, "source": "user", "message": text(1500)}}
		for i := range 40 {
			id := fmt.Sprint("call_", i)
			steps = append(steps, object{
				"step_id":           i + 2,
				"source":            "agent",
				"message":           text(200),
				"reasoning_content": text(500),
				"tool_calls": []object{
					{
						"tool_call_id":  id,
						"function_name": "shell",
						"arguments":     object{"command": text(200)},
					},
				},
				"observation": object{
					"results": []object{{"source_call_id": id, "content": text(1400)}},
				},
				"metrics": object{"prompt_tokens": 900 * i, "completion_tokens": 200},
			})
		}
		reward, task := want.count(), fmt.Sprint("task-", want.Runs%500)
		trial := fmt.Sprintf("%s__%07d", task, want.Runs)
		for name, content := range map[string]any{
			"result.json": object{
				"trial_name":      trial,
				"task_name":       task,
				"verifier_result": object{"rewards": object{"reward": reward}},
			},
			"agent/trajectory.json": object{
				"schema_version": "ATIF-v1.6", "agent": object{"name": "bench"}, "steps": steps,
			},
			"verifier/test-stdout.txt": text(8000),
			"verifier/reward.txt":      reward,
		} {
			path := filepath.Join(dir, trial, name)
			data, err := indented(content)
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755),
				os.WriteFile(path, data, 0o644))
			if err != nil {
				return want, err
			}
			written += int64(len(data))
		}
	}
	return want, nil
}

// writeTau2 writes simulations of about 35 kB, as the benchmark's are.
func writeTau2(path string, size int64) (want counts, err error) {
	file, err := os.Create(path)
	if err != nil {
		return want, err
	}
	out := bufio.NewWriter(file)
	info, err := indented(object{
		"agent_info":       object{"llm": "bench"},
		"environment_info": object{"domain_name": "shop", "policy": text(7000)},
	})
	fmt.Fprintf(out, `{"info": %s, "tasks": [], "simulations": [`, info)
	for written := int64(0); written < size && err == nil; {
		if written > 0 {
			fmt.Fprintln(out, ",")
		}
		var data []byte
		data, err = indented(simulation(&want))
		fmt.Fprintf(out, "%s", data)
		written += int64(len(data))
	}
	fmt.Fprintln(out, "]}")
	return want, errors.Join(err, out.Flush(), file.Close())
}

func simulation(want *counts) object {
	var messages []object
	for i := range 12 {
		id, said := fmt.Sprint("call_", i), text(350)
		usage := object{"prompt_tokens": 500 * i, "completion_tokens": 80}
		messages = append(messages,
			object{"role": "user", "content": text(200), "tool_calls": nil, "usage": usage},
			object{
				"role":    "assistant",
				"content": nil,
				"usage":   usage,
				"tool_calls": []object{
					{"id": id, "name": "look_up", "arguments": object{"key": text(30)}},
				},
			},
			object{"role": "tool", "id": id, "content": text(800), "error": false},
			object{
				"role":     "assistant",
				"content":  said,
				"usage":    usage,
				"raw_data": object{"finish_reason": "stop", "message": object{"content": said}},
			},
		)
	}
	reward := want.count()
	return object{
		"id":                 fmt.Sprintf("%016x", random.Uint64()),
		"task_id":            fmt.Sprint(want.Runs % 500),
		"trial":              want.Runs / 500,
		"termination_reason": "user_stop",
		"reward_info":        object{"reward": reward, "nl_assertions": text(1000)},
		"messages":           messages,
	}
}
