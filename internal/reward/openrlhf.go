package reward

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/decoded"
	"github.com/overrule/overrule/internal/importer/native"
)

// OpenRLHFReply is what OpenRLHF takes from a remote reward model: lists, with an entry a query.
type OpenRLHFReply struct {
	Rewards []pythonFloat `json:"rewards"`
	Scores  []pythonFloat `json:"scores"`
	Logs    struct {
		Missing []pythonFloat `json:"judge_missing"`
	} `json:"extra_logs"`
}

// pythonFloat is written with a point. From 0 and 1, torch would make a tensor of integers.
type pythonFloat float64

func (f pythonFloat) MarshalJSON() ([]byte, error) {
	text := strconv.FormatFloat(float64(f), 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return []byte(text), nil
}

// openRLHF answers OpenRLHF, which has no way to leave a rollout out. Unless the URL says what a
// missing reward becomes, the request fails; OpenRLHF then asks again, and in the end stops.
func (s *server) openRLHF(w http.ResponseWriter, r *http.Request, body []byte, memory *holding) {
	missing, err := missingValue(r)
	if err != nil {
		s.refuseAloud(w, http.StatusBadRequest, err)
		return
	}
	const copies = 2 // the lists, and the rollouts that are made of them
	if !memory.grow(copies * int64(len(body))) {
		tooBusy(w, r)
		return
	}
	rollouts, err := pairQueries(body, s.limits.Pending+1)
	count := int64(len(rollouts))
	switch {
	case err != nil:
		s.refuseAloud(w, http.StatusBadRequest, err)
		return
	case count > s.limits.Pending:
		s.tooMany(w)
		return
	// It sends all rollouts at once and gives up after five refusals, so they wait their turn.
	case !memory.grow(count*answerBytes) || s.runs.Acquire(r.Context(), count) != nil:
		tooBusy(w, r)
		return
	}
	decode := native.Layout{Read: readQuery}.Decode
	var result OpenRLHFReply
	for i, a := range s.answerAll(r.Context(), rollouts, sizesOf(rollouts), decode) {
		value, status, err := a.orElse(missing)
		if err != nil {
			s.refuseAloud(w, status, fmt.Errorf("query %d: %w", i, err))
			return
		}
		var isMissing pythonFloat
		if a.Reward == nil {
			isMissing = 1
			s.note(&s.substituted, "a rollout got no verdict (%s), and was given %v",
				a.why(), value)
		}
		result.Rewards = append(result.Rewards, pythonFloat(value))
		result.Logs.Missing = append(result.Logs.Missing, isMissing)
	}
	result.Scores = result.Rewards
	reply(w, http.StatusOK, result)
}

// orElse gives the reward or the value for a missing one, or else an error with its status.
func (a *Answer) orElse(missing *float64) (value float64, status int, err error) {
	switch {
	case a.Reward != nil:
		return *a.Reward, http.StatusOK, nil
	case a.Fatal != "":
		return 0, http.StatusServiceUnavailable,
			fmt.Errorf("%s gives no verdicts: %s", a.Judge, a.Fatal)
	case missing == nil && a.invalid():
		return 0, http.StatusBadRequest, errors.New(a.Reason)
	case missing == nil:
		return 0, http.StatusBadGateway, fmt.Errorf("%s gave no verdict (%s); to give such "+
			"rollouts a reward, end the URL with, say, ?missing=0", a.Judge, a.why())
	}
	return *missing, http.StatusOK, nil
}

// refuseAloud also tells whoever runs the server, since OpenRLHF logs only the status.
func (s *server) refuseAloud(w http.ResponseWriter, status int, err error) {
	s.note(&s.refused, "OpenRLHF got no reward: %v", err)
	refuse(w, status, "%v", err)
}

func (s *server) note(pace *reminder, format string, args ...any) {
	if s.rewarder.observer != nil && pace.due() {
		s.rewarder.observer.Notef("warning: "+format, args...)
	}
}

func missingValue(r *http.Request) (*float64, error) {
	query := r.URL.Query()
	if !query.Has("missing") {
		return nil, nil
	}
	value, err := strconv.ParseFloat(query.Get("missing"), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return nil, fmt.Errorf("missing is %.40q: give a number", query.Get("missing"))
	}
	return &value, nil
}

// pairQueries makes a rollout of each query and its prompt, up to the most that is wanted.
// The request's labels are the right answers, and are never read.
func pairQueries(body []byte, most int64) ([]jsontext.Value, error) {
	var request struct {
		Queries jsontext.Value `json:"query"`
		Prompts jsontext.Value `json:"prompts"`
	}
	err := json.Unmarshal(body, &request, jsontext.AllowInvalidUTF8(true))
	if err != nil || request.Queries.Kind() != '[' || request.Prompts.Kind() != '[' {
		return nil, errors.New(`send an object with the lists "query" and "prompts"`)
	}
	queries, _ := elements(request.Queries, most) // both are known to be valid
	prompts, _ := elements(request.Prompts, most)
	if len(queries) != len(prompts) {
		return nil, errors.New(`"query" and "prompts" differ in length`)
	}
	for i, query := range queries {
		queries[i] = slices.Concat(
			[]byte(`{"query":`), query, []byte(`,"prompt":`), prompts[i], []byte("}"))
	}
	return queries, nil
}

// readQuery takes a query, which is the prompt and its completion with their special tokens.
func readQuery(record gjson.Result) (native.Defaults, error) {
	query, prompt := record.Get("query"), record.Get("prompt")
	if query.Type != gjson.String || prompt.Type != gjson.String {
		return native.Defaults{}, errors.New("a query and its prompt are each a text")
	}
	completion, found := decoded.CutPrompt(query.Str, prompt.Str)
	if !found {
		return native.Defaults{}, errors.New("the query does not start with its prompt; " +
			"if that has images, OpenRLHF does not send them")
	}
	return native.Defaults{
		Conversation: decoded.SingleTurn(prompt.Str, decoded.CompletionWithoutEnd(completion)),
		Task:         "openrlhf/" + importer.Digest(prompt.Str),
		Columns:      map[string]string{"query": "", "prompt": ""},
	}, nil
}
