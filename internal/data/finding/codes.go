package finding

// The table of codes has a file for each of these topics. A code has a severity, says when it is
// found, and gives advice. docs/reference/findings.md is made from it:
//
//	go generate ./internal/testutil/generated

var (
	checking   = &topic{title: "Is the measurement sound?"}
	reading    = &topic{title: "Tables"}
	importing  = &topic{title: "Importing and recording runs"}
	benchmarks = &topic{title: "Benchmarks' logs"}
	judging    = &topic{title: "Judging"}
	rewarding  = &topic{title: "Rewards"}
	measuring  = &topic{title: "Sets, comparisons and estimates"}
	fitting    = &topic{title: "Thresholds and panels"}
	labelling  = &topic{title: "Labelling"}
	auditing   = &topic{title: "Audits and releases"}
	history    = &topic{title: "Breaks in the history"}
)
