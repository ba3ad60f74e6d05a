package cli

import "testing"

func TestAnImportedNameWithAnAtSignIsNoEarlierVersion(t *testing.T) {
	const table = `run_id,gt_success,@cf/meta/llama-3_verdict,@cf/qwen/qwen2_verdict,sonnet_verdict,sonnet@20240620_verdict
r1,false,pass,fail,fail,pass
r2,true,pass,pass,pass,pass
`
	path := writeFile(t, t.TempDir(), "v.csv", table)
	_, run := inStudy(t, Plugs{}, "", path)
	const earlier = `pairs.#(relation=="earlier")#|#`
	run("", "compare", path).exits(t, 0).has(t, "pairs.#", "6").has(t, earlier, "0")
	run("", "compare").exits(t, 0).has(t, "pairs.#", "6").has(t, earlier, "0")
	exported := run("", "export", "verdicts").exits(t, 0).stdout
	run(exported, "compare", "-").exits(t, 0).has(t, "pairs.#", "6").has(t, earlier, "0")
	run("", "panel", "--judges", "sonnet,sonnet@20240620", "--rule", "all", "--save", "both").exits(t, 0)

	run("", "plan", "--judges", "sonnet").exits(t, 0)
	run("", "score", "--judges", "sonnet,sonnet@20240620").exits(t, 0).
		has(t, "plan.departures", `["sonnet@20240620 is shown and was not planned"]`)
}
