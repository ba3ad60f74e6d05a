package report

import (
	"fmt"
	"strings"

	"github.com/overrule/overrule/internal/measure"
)

// Ranking is how each judge ranks a failed run against a successful one of its task, and a trap against its parent.
func Ranking(s *measure.Scores, name func(string) string) []Block {
	v := scoreView{Document: &Document{}, Scores: s, names: shortNames{stubs: map[string]string{}}}
	for _, j := range s.Judges {
		v.names.stubs[j.Name] = name(j.Name)
	}
	v.addRanking()
	return v.Blocks
}

// ClaimsHeadline says in a few sentences how far the agents' claims held.
func ClaimsHeadline(c *measure.ClaimTallies) string {
	var d Document
	d.addClaimsHeadline(c)
	var sentences []string
	for _, block := range d.Blocks {
		sentences = append(sentences, fmt.Sprint(block))
	}
	return strings.Join(sentences, " ")
}
