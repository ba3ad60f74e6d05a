package reward

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
)

func TestStreamKeepsOneLineForEachRunInOrder(t *testing.T) {
	lastAsked := make(chan struct{})
	r := rewarderOf("", memberThat(func(_ context.Context, c *run.Content) (verdict.Verdict, error) {
		switch c.Instruction {
		case "p, slowly":
			<-lastAsked
		case "?":
			close(lastAsked)
		}
		return verdictOf(c.Instruction[0]), nil
	}))
	in := "\ufeff" + strings.Join([]string{runOf("a", "p, slowly"), "", runOf("b", "f"), `{"run_id":`, runOf("c", "?")}, "\r\n")
	var out strings.Builder
	s, err := r.Stream(t.Context(), "runs", strings.NewReader(in), &out, 8)
	if got, want := gjson.Get(out.String(), "..#.[run_id,reward,cause]").Raw, `[["a",1,null],["b",0,null],["",null,"invalid_run"],["c",null,"unparsed"]]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if err != nil || s.Missing != 2 || !bad.Is(s.Err) || !strings.Contains(s.Err.Error(), "line 4") {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestStreamAnswersAtOnceAndFinishesItsWorkWhenInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	r := rewarderOf("", memberThat(func(work context.Context, c *run.Content) (verdict.Verdict, error) {
		if c.Instruction == "last" {
			interrupt()
		}
		return verdictOf('p'), work.Err()
	}))
	in, send := io.Pipe()
	receive, out := io.Pipe()
	defer send.Close()
	ended := make(chan Summary)
	go func() {
		s, _ := r.Stream(ctx, "runs", in, out, 8)
		ended <- s
	}()
	answers := bufio.NewScanner(receive)
	for _, instruction := range []string{"first", "last"} {
		fmt.Fprintln(send, runOf("r", instruction))
		if answers.Scan(); gjson.Get(answers.Text(), "reward").Raw != "1" {
			t.Fatalf("%s: %s", instruction, answers.Text())
		}
	}
	if s := <-ended; s.Runs != 2 || !errors.Is(s.Err, context.Canceled) {
		t.Errorf("got %+v", s)
	}
}
