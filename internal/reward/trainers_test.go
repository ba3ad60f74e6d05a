package reward

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/importer/scan"
)

var roomy = Limits{RequestBytes: 1 << 20, Pending: 4}

func post(handler http.Handler, target, body string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodPost, "http://127.0.0.1"+target, strings.NewReader(body)))
	return response
}

// watching passes every run, and writes down what it saw of the last.
func watching(seen *string) *Member {
	return memberThat(func(_ context.Context, c *run.Content) (verdict.Verdict, error) {
		*seen = fmt.Sprintf("%s => %s (%d steps)", c.Instruction, c.FinalMessage, len(c.Steps))
		if whole := fmt.Sprintf("%+v", c); strings.Contains(whole, "LEAK") {
			*seen = whole
		}
		return verdictOf('p'), nil
	})
}

func TestRolloutsInATrainersShape(t *testing.T) {
	const fewShot = `[{"role":"user","content":"1+1"},{"role":"assistant","content":"2"},{"role":"user","content":"2+2"}]`
	for _, c := range []struct{ from, body, want string }{
		{"trl", `{"prompt":` + fewShot + `,"completion":[{"role":"assistant","content":"5"}],"solution":"LEAK"}`, "2+2 => 5 (4 steps)"},
		{"verl", `{"input":"user\n1+1\nassistant\n2\nuser\n2+2\nassistant\n","output":"5","gts":"LEAK","score":0}`, "2+2 => 5 (4 steps)"},
		{"verifiers", `{"prompt":` + fewShot + `,"completion":"5","answer":"LEAK","reward":0}`, "2+2 => 5 (4 steps)"},
		{"verifiers", `{"task":{"data":{"answer":"LEAK"}},"rewards":{"a":0},"nodes":[{"message":{"role":"user","content":"2+2"}},{"sampled":true,"message":{"role":"assistant","content":"5"}}]}`, "2+2 => 5 (1 steps)"},
	} {
		var seen string
		r := post(Handler(rewarderOf("", watching(&seen)), roomy, ""), "/v1/reward?from="+c.from, c.body)
		if got := gjson.Get(r.Body.String(), "[reward,decided_by]").Raw; got != `[1,"judge"]` || seen != c.want {
			t.Errorf("%s: the judge saw %q, and the answer is %s", c.body, seen, r.Body)
		}
	}
	handler := Handler(rewarderOf("", obedient()), roomy, "")
	for target, body := range map[string]string{"?from=tlr": runOf("a", "p"), "?from=trl": runOf("a", "p"), "?from=verl": "7"} {
		if r := post(handler, "/v1/reward"+target, body); r.Code != 400 {
			t.Errorf("%s: %d %s", target, r.Code, r.Body)
		}
	}
}

func TestImagesJoinTheTaskOfAVerlRollout(t *testing.T) {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	seesOne := memberThat(func(_ context.Context, c *run.Content) (verdict.Verdict, error) {
		sees := c.Instruction == "Colour?" && c.Steps[0].Role == run.User && len(c.Steps[0].Screenshots) == 1
		return verdict.Verdict{Outcome: verdict.OutcomeOf(sees)}, nil
	})
	body := `{"input":"user\nColour?\nassistant\n","output":"Black","images":["data:image/png;base64,` +
		base64.StdEncoding.EncodeToString(file.Bytes()) + `"]}`
	if r := post(Handler(rewarderOf("", seesOne), roomy, ""), "/v1/reward?from=verl", body); gjson.Get(r.Body.String(), "reward").Raw != "1" {
		t.Errorf("%d %s", r.Code, r.Body)
	}
}

func queryOf(prompt, query string) string {
	return fmt.Sprintf(`{"query":[%s],"prompts":[%s],"labels":["LEAK"]}`, scan.Quote(query), scan.Quote(prompt))
}

func TestOpenRLHFQueriesAreSplit(t *testing.T) {
	const chatML = "<|im_start|>system\nBe exact<|im_end|>\n<|im_start|>user\n1+1<|im_end|>\n<|im_start|>assistant\n2<|im_end|>\n<|im_start|>user\n2+2<|im_end|>\n<|im_start|>assistant\n"
	const llama = "<|begin_of_text|><|start_header_id|>user<|end_header_id|>\n\n2+2<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\n"
	const gemma = "<bos><start_of_turn>user\n2+2<end_of_turn>\n<start_of_turn>model\n"
	for _, c := range []struct{ prompt, query, want string }{
		{chatML, chatML + "5<|im_end|>", "2+2 => 5 (5 steps)"},
		{chatML, chatML[20:] + "5<|im_end|>\n<|endoftext|>", "2+2 => 5 (5 steps)"},
		{chatML, chatML + "<|it_is_4|> 5", "2+2 => <|it_is_4|> 5 (5 steps)"},
		{llama, llama + "5<|eot_id|>", "2+2 => 5 (1 steps)"},
		{gemma, gemma + "5<end_of_turn>", "2+2 => 5 (1 steps)"},
		{"<s>[INST]2+2[/INST]", "<s> [INST]2+2[/INST] 5</s>", "<s>[INST]2+2[/INST] => 5 (1 steps)"},
		{"cafe\u0301?", "caf\u00e9?5", "cafe\u0301? => 5 (1 steps)"},
		{"2+2=", "2+2=user\n<tool_response>4</tool_response>", "2+2= => user\n<tool_response>4</tool_response> (1 steps)"},
	} {
		var seen string
		r := post(Handler(rewarderOf("", watching(&seen)), roomy, ""), "/v1/openrlhf", queryOf(c.prompt, c.query))
		if r.Code != 200 || seen != c.want {
			t.Errorf("%q: the judge saw %q, and the answer is %s", c.query, seen, r.Body)
		}
	}
}

func TestOpenRLHFGetsNoNumberUnlessItAsksForOne(t *testing.T) {
	refused := memberThat(func(context.Context, *run.Content) (verdict.Verdict, error) {
		return verdict.Verdict{}, errors.New("the key was refused")
	})
	const three = `{"query":["p.","f.","?."],"prompts":["p","f","?"],"labels":[null,null,null]}`
	for _, c := range []struct {
		member      *Member
		query, body string
		status      int
		want        string
	}{
		{obedient(), "", `{"query":["p.","f."],"prompts":["p","f"]}`, 200, `{"rewards":[1.0,0.0],"scores":[1.0,0.0],"extra_logs":{"judge_missing":[0.0,0.0]}}`},
		{obedient(), "?missing=-0.5", three, 200, `{"rewards":[1.0,0.0,-0.5],"scores":[1.0,0.0,-0.5],"extra_logs":{"judge_missing":[0.0,0.0,1.0]}}`},
		{obedient(), "", three, 502, "query 2: j gave no verdict (unparsed)"},
		{refused, "?missing=0", three, 503, "the key was refused"},
		{obedient(), "?missing=nan", three, 400, "give a number"},
		{obedient(), "", queryOf("p", "other"), 400, "does not start with its prompt"},
		{obedient(), "?missing=0", queryOf("p", "other"), 200, `"judge_missing":[1.0]`},
		{obedient(), "", `{"query":["p."]}`, 400, "prompts"},
		{obedient(), "", `{"query":["p."],"prompts":[]}`, 400, "length"},
		{obedient(), "", `{"query":[1],"prompts":[null]}`, 400, "text"},
		{obedient(), "", `{"query":[1,2,3,4,5],"prompts":[1,2,3,4,5]}`, 413, "split"},
	} {
		r := post(Handler(rewarderOf("", c.member), roomy, ""), "/v1/openrlhf"+c.query, c.body)
		if r.Code != c.status || !strings.Contains(r.Body.String(), c.want) {
			t.Errorf("%s %s: %d %s", c.query, c.body, r.Code, r.Body)
		}
	}
}

func TestOpenRLHFWaitsItsTurnAndSendsTheTokenAsAPassword(t *testing.T) {
	server := httptest.NewServer(Handler(rewarderOf("", obedient()), Limits{RequestBytes: 1000, Pending: 1}, "dummy"))
	defer server.Close()
	var requests sync.WaitGroup
	for password, want := range map[string]int{"dummy": 200, "wrong": 401, "": 401} {
		for range 30 {
			requests.Go(func() {
				url := strings.Replace(server.URL, "//", "//any:"+password+"@", 1) + "/v1/openrlhf"
				r, err := server.Client().Post(url, "application/json", strings.NewReader(queryOf("p", "p.")))
				if err != nil {
					t.Error(err)
					return
				}
				defer r.Body.Close()
				if r.StatusCode != want {
					t.Errorf("with %q: %s", password, r.Status)
				}
			})
		}
	}
	requests.Wait()
}

func TestAJudgeThatGivesNoVerdictsIsFatal(t *testing.T) {
	handler := Handler(rewarderOf("", obedient()), roomy, "")
	fatal := func(id int, instruction string) string {
		return gjson.Get(post(handler, "/v1/reward", runOf(fmt.Sprint(id), instruction)).Body.String(), "fatal").Str
	}
	for id := range 99 {
		if first, again := fatal(id, "?"), fatal(id, "?"); first+again != "" {
			t.Fatalf("run %d is fatal: %s", id, first+again)
		}
	}
	if got := fatal(99, "?"); !strings.Contains(got, "100 runs in a row") || !strings.Contains(got, "unparsed") {
		t.Errorf("the 100th: %q", got)
	}
	if got := fatal(100, "f") + fatal(101, "?"); got != "" {
		t.Errorf("after a verdict: %q", got)
	}
}
