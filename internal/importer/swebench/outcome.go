package swebench

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/scan"
)

// summary is the harness's list of a whole run, or a leaderboard's.
type summary struct {
	Resolved   []string `json:"resolved_ids"`
	Unresolved []string `json:"unresolved_ids"`
	EmptyPatch []string `json:"empty_patch_ids"`

	// A leaderboard lists no failures, only the passes and what was never tested.
	Listed *[]string `json:"resolved"`
	NoLogs []string  `json:"no_logs"`

	err error
}

// readSummary returns nil for any other file.
func readSummary(t *importer.Tree, name string) *summary {
	if path.Ext(name) != ".json" {
		return nil
	}
	shape := t.Shape(name)
	if !shape.HasList("resolved_ids") && !shape.HasList("resolved") &&
		!shape.Has("resolved_instances") {
		return nil
	}
	s := new(summary)
	s.err = t.DecodeFile(name, s)
	return s
}

func (s *summary) outcome(instance string) (passed label.Truth, detail string) {
	switch {
	case slices.Contains(s.Resolved, instance) ||
		s.Listed != nil && slices.Contains(*s.Listed, instance):
		return label.Yes, "listed as resolved"
	case slices.Contains(s.Unresolved, instance):
		return label.No, "listed as unresolved"
	case slices.Contains(s.EmptyPatch, instance):
		return label.No, "listed with an empty patch"
	case s.Listed != nil && !slices.Contains(s.NoLogs, instance):
		return label.No, "not listed as resolved"
	}
	return label.Unknown, ""
}

// reportedInstances are a report's keys, or for a flat or empty one the name of its folder.
func reportedInstances(t *importer.Tree, name string) []string {
	var keyed scan.Ordered[struct{}]
	if t.DecodeFile(name, &keyed) == nil && len(keyed) > 0 {
		return keyed.Keys()
	}
	return []string{t.BaseAbove(name, 1)}
}

// reportOutcome is unknown for a report of zero bytes, and for one on another patch.
func reportOutcome(
	r *importer.Reader, name, instance, patch string,
) (passed label.Truth, detail string) {
	tested := r.Excerpt(path.Join(path.Dir(name), "patch.diff"))
	if tested != "" && len(patch) < 32<<10 && withoutSpace(tested) != withoutSpace(patch) {
		r.Warnf(finding.OtherPatch,
			"%s is about another patch than the trajectory's, so it gives no label",
			r.DisplayPath(name))
		return label.Unknown, ""
	}
	var text scan.Text
	if r.DecodeFile(name, &text) != nil {
		return label.Unknown, ""
	}
	report := gjson.Parse(string(text))
	if keyed := report.Get(gjson.Escape(instance)); keyed.Exists() {
		report = keyed
	}
	if resolved := report.Get("resolved"); resolved.IsBool() {
		return label.TruthOf(resolved.Bool()), report.Raw
	}
	return label.Unknown, ""
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// label takes the outcome from the instance's own reports or, if those give none, from the
// summaries.
func (g *group) label(r *importer.Reader, name, instance, patch string) label.Label {
	details := map[label.Truth]string{}
	note := func(passed label.Truth, detail string) {
		if passed != label.Unknown {
			details[passed] = detail
		}
	}
	for _, report := range g.reports[instance] {
		note(reportOutcome(r, report, instance, patch))
	}
	reported := len(details) > 0
	for _, s := range g.summaries {
		if s.err != nil {
			r.Warnf(finding.OutcomesUnread, "%v; it gives no labels", s.err)
		} else if !reported {
			note(s.outcome(instance))
		}
	}
	if len(details) > 1 {
		r.Warnf(finding.OutcomesDiffer,
			"%s is unlabelled: it was evaluated more than once, with different outcomes",
			r.DisplayPath(name))
		return label.Label{}
	}
	for passed, detail := range details {
		truth := label.Ordinary(passed == label.Yes, label.Checked)
		truth.By, truth.Detail = "swe-bench", detail
		return truth
	}
	if g.ambiguousFile != "" {
		r.Warnf(finding.OutcomesUnassigned,
			"runs in %s are unlabelled: %s could belong to another folder of trajectories "+
				"just as well; move it into the right one",
			r.DisplayPath(g.dir), r.DisplayPath(g.ambiguousFile))
	}
	return label.Label{}
}
