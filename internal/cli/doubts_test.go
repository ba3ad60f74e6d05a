package cli

import "testing"

func TestWhatWasDoubtfulAtImportIsKnownUntilItIsMended(t *testing.T) {
	const header = "run_id,task_id,team,gt_success,j_verdict\n"
	const sound = "1,a,red,true,pass\n2,b,red,false,fail\n"
	dir, run := inStudy(t, Plugs{}, "")
	const doubts = `warnings.#(message%"at import*")#.code`
	importing := func(content string, flags ...string) {
		run("", append([]string{"import", writeFile(t, dir, "table.csv", content)}, flags...)...).exits(t, 0)
	}
	importing(header + sound + "3,c,blue,partly,pass\n")
	run("", "score").exits(t, 0, `"partly"`).has(t, doubts, `["unrecognised"]`)
	run("", "check").has(t, `findings.#(message%"at import*")#.code`, `["unrecognised"]`)
	for _, command := range []string{"score", "claims", "compare"} {
		run("", command, "--format", "text").says(t, "Caution: A column holds words that are neither a pass nor a fail")
	}
	run("", "history", "add").exits(t, 0)
	run("", "history", "--format", "text").says(t, "Caution at row 1: A column holds words")
	run("", "score", "--where", "team=red").has(t, doubts, "[]")

	// Another judge's verdicts do not mend the label, and the label does.
	importing("run_id,k_verdict\n1,pass\n1,fail\n3,pass\n")
	run("", "score").has(t, doubts, `["unrecognised","repeated_runs"]`)
	importing("run_id,gt_success\n3,false\n")
	run("", "score").has(t, doubts, `["repeated_runs"]`)
	importing("run_id,other_verdict\n1,pass\n3,pass\n")
	run("", "score").has(t, doubts, `["repeated_runs"]`)
	run("", "score", "--judges", "j").has(t, doubts, "[]")
	importing("run_id,trial,k_verdict\n1,1,pass\n1,2,fail\n3,1,pass\n")
	run("", "score").has(t, doubts, "[]")

	importing(header+"4,d,red,maybe,pass\n", "--batch", "slip")
	run("", "score").has(t, doubts, `["unrecognised"]`)
	run("", "remove", "--batch", "slip", "--yes").exits(t, 0)
	run("", "score").has(t, doubts, "[]")
}

func TestADoubtAboutABenchmarksLabelsIsKnownWhenScoring(t *testing.T) {
	dir, run := inStudy(t, Plugs{}, "")
	const log = `[{"task_id": 1, "trial": 0, "reward": 3, "info": {"task": {"instruction": "Book it."}},
		"traj": [{"role": "user", "content": "Book it."}, {"role": "assistant", "content": "Done."}]}]`
	path := writeFile(t, dir, "results.json", log)
	run("", "import", path).exits(t, 0, "reward_scale")
	run("", "claims").has(t, "warnings.#.code", `["reward_scale"]`)
	run("", "claims", "--pass-at", "5").has(t, "warnings.#.code", "[]")
	run("", "import", path, "--pass-at", "5").exits(t, 0)
	run("", "claims").has(t, "warnings.#.code", "[]")
}

func TestOnlyWeightsAnswerADoubtAboutWeights(t *testing.T) {
	const header = "run_id,gt_success,j_verdict,inclusion_probability\n"
	dir, run := inStudy(t, Plugs{}, "")
	for _, step := range [][2]string{
		{header + "1,false,pass,\n2,false,fail,0.1\n", `["probability_missing"]`},
		{"run_id,k_verdict\n1,fail\n2,fail\n", `["probability_missing"]`},
		{header + "1,false,pass,0.5\n2,false,fail,0.1\n", "[]"},
	} {
		run("", "import", writeFile(t, dir, "table.csv", step[0])).exits(t, 0)
		run("", "score").has(t, `warnings.#(message%"at import*")#.code`, step[1])
	}
}
