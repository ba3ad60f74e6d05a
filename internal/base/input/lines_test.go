package input

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
)

type endless struct{}

func (endless) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestALinePastTheLimitIsRefusedInNoMoreMemoryThanTheLimit(t *testing.T) {
	long := strings.Repeat("abc", 100_000)
	var got []string
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := Lines("f", io.MultiReader(strings.NewReader("short\r\n\n"+long+"\n"), endless{}), func(_ int, line []byte) error {
		got = append(got, string(line))
		return nil
	})
	runtime.ReadMemStats(&after)
	if !errors.Is(err, ErrLongLine) || !strings.HasPrefix(err.Error(), "f, line 4") || !slices.Equal(got, []string{"short", long}) {
		t.Errorf("got %d lines and %v", len(got), err)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > MaxLine*11/10 {
		t.Errorf("it took %d MiB", used>>20)
	}
}
