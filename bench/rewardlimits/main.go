// Command rewardlimits sends "overrule reward" the bodies that take the most memory, as a
// server and as a filter, and holds its peak against what docs/reference/reward.md states.
//
//	go run ./bench/rewardlimits
package main

import (
	"bufio"
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/overrule/overrule/bench/internal/harness"
)

var (
	clients = flag.Int("clients", 16, "bodies at once")
	only    = flag.String("only", "", "only the shapes whose name matches this `PATTERN`")
	latency = flag.Duration("latency", time.Second, "how long the scripted model takes")
	keep    = flag.Bool("keep", false, "store every run too, with --keep 1")
)

const (
	// The memory that the docs state, in MiB, and what they add for each core that scales an image.
	serverMiB, filterMiB, coreMiB = 1536, 1280, 300
	config                        = "judges:\n  j:\n    model: openai/j\n    base_url: %s/v1\n"
	reply                         = `{"choices":[{"message":{"role":"assistant",` +
		`"content":"VERDICT: SUCCESS"},"finish_reason":"stop"}]}`
)

func main() { harness.Main(bench) }

func bench(ctx context.Context, dir string) error {
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	program, err := harness.Build(ctx, dir)
	if err != nil {
		return err
	}
	// This model keeps no request, since Linux counts this process's size in its child's peak.
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		time.Sleep(*latency)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, reply)
	}))
	defer model.Close()
	judges := fmt.Appendf(nil, config, model.URL)
	if err := os.WriteFile(filepath.Join(dir, "overrule.yaml"), judges, 0o644); err != nil {
		return err
	}
	reward := func(flags ...string) *exec.Cmd {
		args := append([]string{"-C", dir, "reward", "j"}, flags...)
		if *keep {
			args = append(args, "--keep", "1")
		}
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Env = []string{}
		return cmd
	}
	var worst float64
	for _, s := range shapes {
		if !pattern.MatchString(s.name) {
			continue
		}
		body, start := s.body(), time.Now()
		server, err := asServer(ctx, reward("--port", "0"), s, body)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		filter, err := asFilter(reward(), s, body)
		if err != nil {
			return fmt.Errorf("%s, as a filter: %w", s.name, err)
		}
		fmt.Printf("%-22s %5.1f MiB a body   server %4.0f MiB   filter %4.0f MiB   %3.0f s\n",
			s.name, float64(len(body))/(1<<20), server, filter, time.Since(start).Seconds())
		var scaling float64
		if strings.Contains(body, "data:") {
			scaling = float64(coreMiB * runtime.GOMAXPROCS(0))
		}
		worst = max(worst, server/(serverMiB+scaling), filter/(filterMiB+scaling))
	}
	return harness.AtMost("peak memory over the stated", worst, 1)
}

func peakMiB(cmd *exec.Cmd) float64 {
	return float64(harness.PeakBytes(cmd.ProcessState)) / (1 << 20)
}

// asServer sends the body from every client at once, and gives the server's peak in MiB.
func asServer(ctx context.Context, cmd *exec.Cmd, s shape, body string) (float64, error) {
	url, stop, err := harness.ServeRewards(cmd)
	if err != nil {
		return 0, err
	}
	var posts errgroup.Group
	for range *clients {
		posts.Go(func() error { return post(ctx, url, s, body) })
	}
	err = posts.Wait()
	stop()
	return peakMiB(cmd), err
}

// post accepts 429, since shedding load is one way to stay within the limits.
func post(ctx context.Context, url string, s shape, body string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusTooManyRequests {
		return nil
	}
	return s.check(response.Body)
}

// asFilter sends a line for each client, and gives the filter's peak in MiB. A batch has none.
func asFilter(cmd *exec.Cmd, s shape, body string) (float64, error) {
	if strings.HasPrefix(body, "[") {
		return 0, nil
	}
	var lines []io.Reader
	for range *clients {
		lines = append(lines, strings.NewReader(body), strings.NewReader("\n"))
	}
	cmd.Stdin = io.MultiReader(lines...)
	answers, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return 0, err
	}
	err = s.check(answers)
	if failed := cmd.Wait(); !s.refused {
		err = cmp.Or(err, failed)
	}
	return peakMiB(cmd), err
}

// check reads all the answers, and looks at the first.
func (s shape) check(answers io.Reader) error {
	const kept = 1 << 10
	reader := bufio.NewReaderSize(answers, kept)
	peeked, _ := reader.Peek(kept)
	head := string(peeked)
	length, err := io.Copy(io.Discard, reader)
	want := `"reward":1`
	if s.refused {
		want = "more than the limit"
	}
	// An id as long as the body pushes the reward out of sight.
	if !strings.Contains(head, want) && length < fullBody {
		return fmt.Errorf("the answer is %s", head)
	}
	return err
}
