package job

import (
	"testing"
	"time"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/testutil/modeltest"
)

func TestOneRateLimitCoversBothClaimModes(t *testing.T) {
	server := modeltest.Start(t, func(modeltest.Request) modeltest.Response { return modeltest.Response{Text: "VERDICT: PASS"} })
	var spec config.JudgeSpec
	spec.Model, spec.BaseURL, spec.RequestsPerMinute = "openai/m", server.URL, 120
	local := &Local{Blobs: &blob.Memory{}}
	content, _ := Put(local.Blobs, &run.Content{Instruction: "Look"})
	var jobs []Job
	for _, hidden := range []bool{false, true} {
		name := verdict.NameOf("j")
		if hidden {
			name = name.WithClaimHidden()
		}
		j, err := judge.New(t.Context(), name, spec, judge.Env{Dir: t.TempDir(), Providers: modeltest.Providers()})
		if err == nil {
			err = local.Open(t.Context(), j)
		}
		if err != nil {
			t.Fatal(err)
		}
		jobs = append(jobs, Job{Identity: j.Identity, Content: content})
	}
	start := time.Now()
	for _, job := range jobs {
		if attempt, err := local.Execute(t.Context(), job); err != nil || attempt.Retry {
			t.Fatalf("%+v, %v", attempt, err)
		}
	}
	// A slow machine can only make a request later.
	if took := time.Since(start); took < 490*time.Millisecond {
		t.Errorf("at two requests a second, the second was done after %s", took)
	}
}
