// Command sandbox measures what the sandbox and the gateway add to a trial. One
// bash script makes the same streamed calls twice over: as a command judge,
// straight to a scripted server, and as an agent judge, through both.
//
//	go run ./bench/sandbox
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/overrule/overrule/bench/internal/harness"
	"github.com/overrule/overrule/internal/testutil/modeltest"
)

var (
	runs    = flag.Int("runs", 40, "runs to judge, one at a time")
	calls   = flag.Int("calls", 5, "calls to the model in each trial, of 50 kB each")
	repeats = flag.Int("repeats", 3, "times to run each judge, in turn; the median counts")
)

const targetMS = 100

const script = `port=$1 calls=$2
printf -v text '%50000s' ''
body='{"model":"m","stream":true,"messages":[{"role":"user","content":"'$text'"}]}'
for ((i = 0; i < calls; i++)); do
	exec 3<>"/dev/tcp/127.0.0.1/$port"
	printf 'POST /v1/chat/completions HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s' ${#body} "$body" >&3
	read -rd '' reply <&3
	[[ $reply == *'[DONE]'* ]] || exit 1
done
echo '{"verdict":"pass"}' | tee verdict.json
`

const declarations = `judges:
  direct: {kind: command, command: [bash, judge.sh, "%[2]s", "%[3]d"]}
  sandboxed: {kind: agent, harness: custom, command: [bash, judge.sh, "8080", "%[3]d"], model: openai/m, base_url: "%[1]s/v1"}
`

func main() { harness.Main(bench) }

func bench(ctx context.Context, dir string) error {
	if min(*runs, *calls, *repeats) < 1 {
		return errors.New("give at least 1 run, call and repeat")
	}
	program, err := harness.Build(ctx, dir)
	if err != nil {
		return err
	}
	overrule := func(args ...string) (harness.Result, error) {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir = dir
		return harness.Run(cmd)
	}
	var served atomic.Int64
	server := httptest.NewServer(modeltest.Handler(func(modeltest.Request) modeltest.Response {
		served.Add(1)
		return modeltest.Response{Text: "Looking."}
	}))
	defer server.Close()
	if err := writeStudy(dir, server.URL); err != nil {
		return err
	}
	if _, err := overrule("import", "runs.jsonl"); err != nil {
		return err
	}
	results := map[string][]harness.Result{}
	for range *repeats {
		for _, judge := range []string{"direct", "sandboxed"} {
			result, err := overrule("judge", judge, "--fresh", "-j", "1")
			if err != nil {
				return err
			}
			if got, want := served.Swap(0), int64(*runs**calls); got != want {
				return fmt.Errorf("%s made %d calls, not %d", judge, got, want)
			}
			results[judge] = append(results[judge], result)
		}
	}
	direct, sandboxed := perTrial(results["direct"]), perTrial(results["sandboxed"])
	fmt.Printf("a trial of %d calls: %.1f ms direct, %.1f ms sandboxed (%.1f times)\n",
		*calls, direct, sandboxed, sandboxed/direct)
	return harness.AtMost("milliseconds added to a trial", sandboxed-direct, targetMS)
}

func perTrial(results []harness.Result) float64 {
	return harness.Median(results).Wall.Seconds() * 1000 / float64(*runs)
}

func writeStudy(dir, url string) error {
	var lines strings.Builder
	for i := range *runs {
		fmt.Fprintf(&lines,
			`{"run_id":"r%d","instruction":"Save form %[1]d",`+
				`"steps":[{"action":"click Save","observation":"Saved"}],"gt_success":true}`+"\n",
			i)
	}
	port := url[strings.LastIndex(url, ":")+1:]
	write := func(name, text string) error {
		return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)
	}
	return errors.Join(write("runs.jsonl", lines.String()), write("judge.sh", script),
		write("overrule.yaml", fmt.Sprintf(declarations, url, port, *calls)))
}
