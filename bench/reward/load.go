package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// load is how a spell of requests went.
type load struct {
	// took has an entry for every request, in rising order.
	took     []time.Duration
	lost     int
	firstErr error
	wall     time.Duration
}

func (l load) quantile(p float64) time.Duration {
	if len(l.took) == 0 {
		return 0
	}
	return l.took[int(p*float64(len(l.took)-1))].Round(10 * time.Microsecond)
}

func (l load) String() string {
	return fmt.Sprintf("%7d requests  %5.0f a second  median %v  99th percentile %v",
		len(l.took), float64(len(l.took))/l.wall.Seconds(), l.quantile(0.5), l.quantile(0.99))
}

// drive posts numbered bodies from all the clients until the time is up.
func drive(
	ctx context.Context, url string, spell time.Duration, body func(n int64) []byte,
	check func(n int64, answer []byte) error,
) (l load) {
	client := &http.Client{
		Transport: &http.Transport{MaxIdleConnsPerHost: *clients}, Timeout: time.Minute,
	}
	defer client.CloseIdleConnections()
	var numbers atomic.Int64
	var recording sync.Mutex
	var running sync.WaitGroup
	start := time.Now()
	for i := range *clients {
		running.Go(func() {
			// Started together against a fixed latency, the clients would stay in step for good.
			time.Sleep(*latency * time.Duration(i) / time.Duration(*clients))
			for time.Since(start) < spell && ctx.Err() == nil {
				n := numbers.Add(1)
				request := body(n)
				sent := time.Now()
				answer, err := post(ctx, client, url, request)
				took := time.Since(sent)
				if err == nil {
					err = check(n, answer)
				}
				recording.Lock()
				l.took = append(l.took, took)
				if err != nil {
					l.lost, l.firstErr = l.lost+1, cmp.Or(l.firstErr, err)
				}
				recording.Unlock()
			}
		})
	}
	running.Wait()
	l.wall = time.Since(start)
	slices.Sort(l.took)
	return l
}

func post(ctx context.Context, client *http.Client, url string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, answer)
	}
	return answer, err
}
