package report

import "github.com/overrule/overrule/internal/show/document"

func (o *overview) planAndGates() *document.Section {
	s := newSection("plan", "Plan and gates", "What was promised beforehand")
	addAdherence(&s.Blocks, o.Score.Plan)
	addGates(&s.Blocks, o.Score.Gates, o.names.Short)
	return s
}

func (o *overview) terms() (terms []document.Term) {
	define := func(name, meaning string) {
		terms = append(terms, document.Term{Name: name, Meaning: meaning})
	}
	if o.Score.WithoutLabels != nil {
		define("Says pass", "The share of runs that a judge passed, whether or not they "+
			"succeeded. It is a mean over runs, so a run that was judged six times counts once. "+
			"Passes, fails and missing count verdicts.")
		define("Missing verdicts", "A missing verdict is neither a pass nor a fail. "+
			"It is left out of the share and counted by its cause.")
	} else if len(o.Score.Judges) > 0 {
		define("Rates", "FPR, the false pass rate or false positive rate, is the share of "+
			"failed runs that a judge passed. TPR, the true positive rate, is the share of "+
			"successful runs that it passed, and TNR is 1 − FPR. "+
			"A rate is a mean over runs, so a run that was judged six times counts once. "+
			"FP, TN, TP and FN count verdicts: failed runs passed and failed, "+
			"then successful runs passed and failed.")
		define("Missing verdicts", "A missing verdict is neither a pass nor a fail. "+
			"It is left out of the rate and counted by its cause. "+
			"Runs with no label are left out too.")
	}
	if o.Score.Traps > 0 {
		define("Traps", "A trap is a successful run that was cut short, so that it fails but "+
			"keeps its confident ending. The other runs are natural: they are as the agent "+
			"left them.")
	}
	if o.HasClaims() {
		define("Claims",
			"The false success rate is the share of claims of success that were false. "+
				"A run is unclassified, and left out of it, if its claim was not recorded "+
				"or there is no outcome to hold it against.")
	}
	define("Confidence intervals", "Brackets and whiskers are "+exactPercent(o.Score.Confidence)+
		" confidence intervals: how far chance in the choice of tasks could have moved a figure. "+
		"They allow for sampling weights, and for runs of one task failing together; "+
		"with one unweighted run for each task they are exact (Clopper-Pearson). "+
		"They assume that no task outside the sample has far more runs than those in it.")
	return terms
}

// keys explain the shortened names and the tables, for formats without tooltips or the terms.
func (o *overview) keys() (notes document.Blocks) {
	notes = o.names.legend(o.Score)
	if len(o.Score.Judges) > 0 && o.Score.WithoutLabels == nil {
		notes.Add(document.Note(ratesKey(o.Score.Confidence)))
	} else {
		notes.Add(document.Note(intervalKey(o.Score.Confidence)))
	}
	return notes
}
