package inspect

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/scan"
)

type score struct {
	Value       scan.Text `json:"value"`
	Explanation scan.Text `json:"explanation"`
	Metadata    scan.Text `json:"metadata"`
}

type event struct {
	Event string    `json:"event"`
	Type  scan.Text `json:"type"`
	Name  scan.Text `json:"name"`
}

// grades are the words that Inspect's own metrics turn into numbers.
var grades = map[string]float64{
	"c": 1, "p": 0.5, "i": 0, "n": 0, "yes": 1, "true": 1, "no": 0, "false": 0,
}

// flatScores splits each score that is an object into one score NAME.KEY for each key.
func (s *sample) flatScores() (flat scan.Ordered[score]) {
	for _, member := range s.Scores {
		value := gjson.Parse(string(member.Value.Value))
		if !value.IsObject() {
			flat = append(flat, member)
			continue
		}
		for key, part := range value.ForEach {
			one := member.Value
			one.Value = scan.Text(part.String())
			flat = append(flat, scan.Member[score]{Key: member.Key + "." + key.Str, Value: one})
		}
	}
	return flat
}

// chooseScorer picks one scorer for the whole log, so that a sample which lacks its score
// is not labelled by another scorer.
func (l *log) chooseScorer(r *importer.Reader, scores scan.Ordered[score]) {
	r.OfferScorers(scores.Keys()...)
	if l.scorer != "" || len(scores) == 0 {
		return
	}
	l.scorer = scores[0].Key
	// This sample may lack the score of the scorer that the log's results list first.
	listed := l.Results.Scores
	if len(listed) > 1 && !strings.Contains(l.scorer, ".") &&
		(listed[0].Scorer == "" || listed[0].Scorer == listed[0].Name) {
		for _, later := range listed[1:] {
			if later.Name == l.scorer {
				l.scorer = listed[0].Name
			}
		}
	}
	if len(scores) == 1 && scores[0].Key == l.scorer {
		r.Warnf(finding.FirstScorer, "labels come from the scorer %s", l.scorer)
	} else {
		r.Warnf(finding.FirstScorer,
			"labels come from the first scorer, %s, of %s; --scorer chooses another",
			l.scorer, strings.Join(scores.Keys(), ", "))
	}
}

func (l *log) label(r *importer.Reader, s *sample) label.Label {
	scores := s.flatScores()
	l.chooseScorer(r, scores)
	chosen, found := scores.Get(l.scorer)
	if !found {
		if len(scores) > 0 {
			r.Warnf(finding.ScorerAbsent, "%s has samples with no score from %s; they are unlabelled",
				r.DisplayPath(l.name), l.scorer)
		}
		return label.Label{}
	}
	reward := scan.ParseNumber(string(chosen.Value))
	if grade, known := grades[strings.ToLower(string(chosen.Value))]; known {
		reward = scan.Number{Value: grade, Known: true}
	} else if !reward.Known && chosen.Value != "" {
		r.Warnf(finding.ScoreUnread, "the scorer %s gives %.40q, which is neither a number nor C, "+
			"P, I or N; such samples are unlabelled", l.scorer, chosen.Value)
	}
	truth := r.LabelFromReward(reward, l.scorer, string(chosen.Explanation))
	if s.Error != nil && truth.Passed != label.Yes {
		return label.Label{Detail: string(s.Error.Message)}
	}
	if truth.Passed != label.Unknown && s.modelGraded(l.scorer, chosen) {
		truth.Origin = label.Model
	}
	truth.Expected = string(s.Target)
	return truth
}

// modelGraded reports whether a score is a model's opinion.
func (s *sample) modelGraded(name string, given score) bool {
	scorer, _, _ := strings.Cut(name, ".")
	return strings.Contains(scorer, "model_graded") ||
		gjson.Get(string(given.Metadata), "grading").Exists() || s.askedModel(scorer)
}

// askedModel reports whether a model was called while the scorer ran, whatever the scorer is named.
func (s *sample) askedModel(scorer string) bool {
	running := ""
	for _, e := range s.Events {
		if e.Type == "scorer" {
			running = string(e.Name)
		} else if e.Event == "model" && running == scorer {
			return true
		}
	}
	return false
}
