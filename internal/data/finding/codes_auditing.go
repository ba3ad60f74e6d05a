package finding

// About hard sets and their labels.
var (
	SetFrozen = auditing.define("set_frozen", Warning,
		"A hard set keeps the runs that it was made with, although today's labels and verdicts "+
			"would pick others.",
		"Store those as a new set with overrule hardset --name NEW.")
	UnauditedCandidates = auditing.define("unaudited_candidates", Warning,
		"The figures cover every run on which a judge seemed wrong, including those whose label "+
			"an audit doubted or has not checked.",
		"Use the audited set: what looks like a judge's error is often a wrong label.")
	AuditUnfinished = auditing.define("audit_unfinished", Warning,
		"Some runs still wait for reviews or for your ruling on their label, and are not in the "+
			"hard set yet.",
		"Get the reviews with overrule audit run, then rule with overrule audit queue.")
	BeforeAudit = auditing.define("before_audit", Warning,
		"The figures use the labels as they were before any audit corrected them.",
		"Leave out --before-audit for today's labels.")
	UnruledDefects = auditing.define("unruled_defects", Warning,
		"Every reviewer found a label wrong, but it still counts until a person rules on it.",
		"Rule on those labels with overrule audit queue.")
	FewReviewerFamilies = auditing.define("few_reviewer_families", Warning,
		"The labels were reviewed by models of fewer than three families, which may share their "+
			"mistakes.",
		"Add reviewers from other families.")
	ReviewerIsJudge = auditing.define("reviewer_is_judge", Warning,
		"A model that reviewed the labels is also one of the judges being measured, so the "+
			"labels may favour it.",
		"Review with other models.")
	PassedOver = auditing.define("passed_over", Warning,
		"A file given to overrule audit import holds no audit outcomes, and was skipped.",
		"Bring runs and verdicts in with overrule import.")
	TakenAsKept = auditing.define("taken_as_kept", Warning,
		"An imported audit has no outcome column, so every label in it is taken as confirmed.",
		"Add an outcome column if some were not.")
	OneSided = auditing.define("one_sided", Warning,
		"The public part of a release has only failed runs, or only successful ones.",
		"Release both failed and successful runs.")
	SharedFiles = auditing.define("shared_files", Warning,
		"A screenshot or file may be in both the public and the held-out part of the release.",
		"Leave out --allow-shared-files to keep them apart.")
	NotAudited = auditing.define("not_audited", Warning,
		"Some released runs have labels that no audit has checked.",
		"Audit them, or import their audit.")
)
