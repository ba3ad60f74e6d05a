package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

// scorerStudy has the judge rm, whose score is the first word of the instruction, with those keys.
func scorerStudy(t *testing.T, keys, runs string) (dir string, run func(string, ...string) printed) {
	model := modeltest.Start(t, func(r modeltest.Request) modeltest.Response {
		return modeltest.Response{Body: `{"score":` + strings.Fields(r.Get("instruction").Str)[0] + `}`}
	})
	config := fmt.Sprintf("judges:\n  rm: {kind: reward, url: %s/a, score: score, %s}\n", model.URL, keys)
	dir, run = inStudy(t, Plugs{}, config, writeFile(t, t.TempDir(), "runs.jsonl", runs))
	run("", "judge").exits(t, 0)
	return dir, run
}

func TestRewardServesTheScore(t *testing.T) {
	// Scaled, the failed runs have 0 and 0.75, and the successful ones 0.5 and 1.
	_, run := scorerStudy(t, "range: [-2, 6]",
		runLine("1", "-2", "false")+runLine("2", "4", "false")+runLine("3", "2", "true")+runLine("4", "6", "true"))
	reward := func(score, truth string) printed {
		return run(runLine("n", score, truth), "reward", "rm", "--value", "score").exits(t, 0)
	}
	for score, want := range map[string]string{
		"-2": `[0,-2,null]`, "0": `[0.25,0,null]`, "6": `[1,6,null]`, "7": `[null,null,"out_of_range"]`,
	} {
		reward(score, "null").has(t, "[reward,score,cause]", want)
	}
	reward("-2", "true").has(t, "[reward,decided_by]", `[1,"label"]`).
		has(t, "[value,range,reward_on_failed.value,reward_on_successful.value,auc,warnings]", `["score",[-2,6],0.375,0.75,0.75,[]]`)
	reward("0", "null").has(t, "[threshold,fpr,tpr]", "[null,null,null]")
	run(runLine("n", "0", "null"), "reward", "rm").has(t, "[value,reward,fpr.value,auc]", `["verdict",0,0.5]`)
}

func TestRewardWarnsOfAScoreThatPaysForFailure(t *testing.T) {
	_, run := scorerStudy(t, "range: [0, 1]", runLine("1", "0.9", "false")+runLine("2", "0.2", "true"))
	run(runLine("n", "1", "null"), "reward", "rm", "--value", "score").exits(t, 0).has(t, "warnings.#.code", `["rewards_failure"]`)
}

func TestAScoreWithoutLabelsPointsToLabel(t *testing.T) {
	_, run := scorerStudy(t, "range: [0, 1]", runLine("1", "0.9", "null"))
	run(runLine("n", "1", "null"), "reward", "rm", "--value", "score").exits(t, 0, labelAdvice)
}

func TestRewardSaysWhyThereIsNoScoreToServe(t *testing.T) {
	refuses := func(r printed, why string) {
		t.Helper()
		if r.exits(t, 2, why); strings.Count(r.stderr, "\n") != 1 || r.stdout != "" {
			t.Errorf("want one line, got %q and %q", r.stderr, r.stdout)
		}
	}
	one := runLine("1", "1", "true")
	for keys, why := range map[string]string{"threshold: 1": "rm has no range", "range: [0, .inf]": "has no end"} {
		_, run := scorerStudy(t, keys, one)
		refuses(run(one, "reward", "rm", "--value", "score"), why)
	}
	s := newRewardStudy(t, measuredRuns)
	s.run("", "panel", "--judges", "dear,cheap", "--rule", "all", "--save", "both").exits(t, 0)
	refuses(s.run(one, "reward", "both", "--value", "score"), "both is a panel")
	refuses(s.run(one, "reward", "cheap", "--value", "score"), "verdicts with no score")
	refuses(s.run(one, "reward", "cheap", "--value", "grade"), "use verdict or score")
	// Nothing is known of this judge yet, and its pass must not be served as the highest score.
	writeFile(t, s.dir, "overrule.yaml", strings.Replace(s.config, "openai/cheap", "openai/cheap, range: [0, 9]", 1))
	s.run(runLine("n", "for-cheap", "null"), "reward", "cheap", "--value", "score").exits(t, 0).
		has(t, "[reward,cause,reward_on_failed]", `[null,"no_score",null]`)
}

func TestARubricsScoreNeedsNoRange(t *testing.T) {
	model := modeltest.Start(t, func(modeltest.Request) modeltest.Response {
		return modeltest.Response{Text: `{"done": true, "tidy": false}`}
	})
	_, run := inStudy(t, Plugs{Providers: modeltest.Providers()}, fmt.Sprintf(`judges:
  j:
    model: openai/m
    base_url: %q
    criteria:
      done: {ask: "Is it done?", weight: 3}
      tidy: {ask: "Is it tidy?"}
`, model.BaseURL()))
	run(runLine("n", "x", "null"), "reward", "j", "--value", "score", "--keep", "1").exits(t, 0).
		has(t, "[reward,range,kept_as]", `[0.75,[0,1],"n"]`)
	run("", "export", "verdicts").has(t, "score", "0.75")
}
