package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/overrule/overrule/bench/internal/harness"
)

// timePages holds the median of each page to the target. The first request for each is shown
// apart: the first search reads the runs' texts, and the first review draws up the queue.
func timePages(ctx context.Context, overrule command) error {
	viewer, started := overrule("view"), time.Now()
	out, err := viewer.StdoutPipe()
	if err != nil {
		return err
	}
	if err := viewer.Start(); err != nil {
		return err
	}
	defer func() { _, _ = viewer.Process.Kill(), viewer.Wait() }()
	address, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return fmt.Errorf("the viewer did not start: %w", err)
	}
	fmt.Printf("the viewer starts in %.2f s\n", time.Since(started).Seconds())
	var slowest time.Duration
	for _, path := range []string{
		"runs?text=order+77+and", "runs", "runs?page=1000", "runs?result=false_pass",
		"runs?judge=j3&result=false_fail&claim=true_success",
		"runs?result=missing", "runs?task=t77&source=natural", "runs/1",
		fmt.Sprint("runs/", *runs), "review/1", "",
	} {
		times := make([]time.Duration, 1+*repeats)
		for i := range times {
			times[i], err = fetch(ctx, strings.TrimSpace(address)+path)
			if err != nil {
				return err
			}
		}
		median := slices.Sorted(slices.Values(times[1:]))[*repeats/2]
		fmt.Printf("/%-52s%6.1f ms  (first %.1f ms)\n",
			path, median.Seconds()*1000, times[0].Seconds()*1000)
		slowest = max(slowest, median)
	}
	return harness.AtMost("the slowest page, in ms", slowest.Seconds()*1000, 200)
}

func fetch(ctx context.Context, address string) (time.Duration, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, err
	}
	started := time.Now()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", address, response.Status)
	}
	return time.Since(started), err
}
