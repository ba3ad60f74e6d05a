package config

import "testing"

func TestAModelJudgeLeavesEveryCommentWhereItWas(t *testing.T) {
	const hand = `judges:
  hand: # Kim's
    # the cheap one
    model: openai/a  # for now

    base_url: http://127.0.0.1:1/v1/ # local
`
	const unused = "    # max_tokens: 5\n"
	priced := ModelJudge{Endpoint: Endpoint{
		Model: "openai/a", BaseURL: "http://127.0.0.1:1/v1", Price: &Price{Input: new(1.0), Output: new(2.0)},
	}}
	other := ModelJudge{Name: "b", Endpoint: Endpoint{Model: "openai/b"}}
	const entry = "  b:\n    model: openai/b\n"
	for _, c := range []struct {
		before string
		judge  ModelJudge
		want   string
	}{
		{hand + unused, priced, hand + "    price: {input: 1, output: 2}\n" + unused},
		{hand + unused + "  # more to come\n", other, hand + unused + entry + "  # more to come\n"},
		{"judges: # ours\n", other, "judges: # ours\n" + entry},
		{"judges: {} # ours\n", other, "judges: # ours\n" + entry},
	} {
		before, err := parse(t.TempDir(), []byte(c.before))
		if err != nil {
			t.Fatal(err)
		}
		after, _, err := before.WithModel(c.judge)
		if err != nil {
			t.Fatal(err)
		}
		if string(after.text) != c.want {
			t.Errorf("the file is\n%s\nwant\n%s", after.text, c.want)
		}
	}
}
