# What each key of a result means, in one line, under the Go type that declares it.
# A value with no named type is under its form's name in results_test.go.

reward.Envelope:
  schema: The version of the JSON output. Keys may be added without raising it.
  warnings: Reasons to read this result with care.
finding.Brief:
  code: &code The kind of finding, as docs/reference/findings.md lists them. Codes are fixed.
  judge: &affected Set if only this judge's figures are affected.
  message: &message One line for people. Its wording may change.
finding.Finding:
  code: *code
  severity: Either error, which makes the measurement unsound, or warning.
  judge: *affected
  message: *message
  advice: What to do about it.
  examples: A few of the runs that it concerns.
run.Key:
  batch: The run's batch.
  agent: The agent that made the run.
  task_id: The run's task.
  run_id: The run's id. With the batch, agent and task, it identifies the run.
measure.Estimate:
  value: The estimate.
  low: The lower end of its confidence interval.
  high: The upper end of its confidence interval.
measure.Range:
  low: The rate if every missing verdict lowered it. It does not allow for sampling error.
  high: The rate if every missing verdict raised it. It does not allow for sampling error.
measure.Diff:
  p: The p-value of the difference.
  p_holm: The p-value after Holm's correction for the other comparisons.
  significant: Whether p_holm is below 1 minus the confidence.
measure.Correlation:
  tasks: The number of tasks that the correlation rests on.

# score
measure.Basis:
  runs: &runs The number of runs.
  failed: The number of runs labelled as failed.
  successful: The number of runs labelled as successful.
  unlabelled: &unlabelled The number of runs with no label.
  set_aside: &set_aside The number of runs that an audit disputed or removed, or that labellers left undecided.
  tasks: &tasks The number of tasks.
  scope: &scope "What the rates are rates of: runs, sample, hard_set, traps or pooled. Only the first two speak for a population."
  set: The stored set that was measured.
  traps: The number of labelled runs that are traps.
  model_labels: &model_labels The number of labels that a model gave.
  assumed_labels: The number of labels that were assumed, and not checked.
  kept: The number of labelled runs that reward --keep stored.
  confidence: &confidence The confidence level of the intervals.
measure.Scores:
  judges: Each judge against the labels.
  gates: The outcome of --max-fpr and --min-tpr for each judge.
  plan: &plan How closely the measurement followed the study's plan.
  without_labels: What the judges said and where they differ. Set only if no run has a label.
measure.JudgeScore:
  name: &name The judge's name.
  identity: &identity A hash of everything that can change the judge's answers.
  threshold: &threshold The least score that passes, for a judge that gives scores.
  calibration_runs: The number of runs left out because the judge's threshold, members or prompt were chosen on their tasks.
  all: The figures over all the runs.
  by: &by The same figures for each group, by column and then by value.
  within_task: How it ranks failed against successful runs of one task; null if it answered no such pair.
  trap_pairs: How it does on traps and their parents; null if it answered no such pair.
  grades: Its scores against labels that have more than two values.
measure.Slice:
  tp: The number of passes on successful runs.
  fp: The number of passes on failed runs.
  tn: The number of fails on failed runs.
  fn: The number of fails on successful runs.
  missing: The number of missing verdicts on labelled runs. A run that was not judged counts as one.
  causes: &causes The number of missing verdicts, by cause.
  runs: The number of labelled runs, answered or not.
  tasks: The number of tasks of those runs.
  unlabelled: *unlabelled
  set_aside: *set_aside
  failed: The failed runs, on which the FPR rests.
  successful: The successful runs, on which the TPR rests.
  fpr: &fpr "The false pass rate (FPR), or false positive rate: the share of failed runs that were passed."
  tpr: &tpr "The true positive rate: the share of successful runs that were passed."
  tnr: "The true negative rate: the share of failed runs that were failed."
  precision: The share of passed runs that succeeded.
  accuracy: &accuracy The share of runs on which the verdict matches the label.
  fpr_range: The lowest and highest FPR that the missing verdicts could give, which is no confidence interval; null with no failed run.
  tpr_range: The lowest and highest TPR that the missing verdicts could give, which is no confidence interval; null with no successful run.
  weighted: Whether the rates use sampling weights. The counts never do.
  caveats: &caveats The codes of findings that say why a low FPR is no good news.
  cost_usd: &verdicts_cost What the verdicts cost, in US dollars; null if any cost is unknown.
measure.ClassSize:
  runs: The number of runs with this label.
  answered: &answered The number of those runs with a verdict.
  tasks: The number of tasks of the answered runs.
  effective_tasks: &effective The effective sample size, or how many independent runs would tell as much as these, which share tasks or have weights.
measure.BlindSpots:
  on_misses_of: In a hard set, the accuracy on the runs that each screening judge got wrong.
  balanced: The mean of on_misses_of; null if the judge answered under 80% of the runs, or none of some group.
  screener: Whether this judge selected runs for the hard set.
  runs_without_fresh_trials: The number of runs that it selected and has not judged afresh.
measure.CriteriaScores:
  criteria: Each criterion of a rubric against its own label, as if it were a judge.
  criteria_by: The same for each group, by column, value and criterion.
measure.Gate:
  judge: *name
  figure: The figure that is held to the limit, such as fpr or tpr.
  limit: The highest FPR, or the lowest TPR, that is allowed.
  passed: Whether the gate was passed.
  worst_case: The figure with missing verdicts counted against the judge; null with no run to count.
  bound: &bound The one-sided confidence bound of that figure, which is held to the limit.
  uncertain: &uncertain The number of missing verdicts and set-aside runs that are counted against the judge.
  effective_tasks: *effective
  tasks_needed: &needed How many independent runs at this rate would meet the limit; null if it is met or no number would do.
  more_tasks: How many of those are lacking.
  refusal: &refusal The code of a finding that misses the gate whatever its bound.
measure.WithinTask:
  tasks: The number of tasks with both a failed and a successful run.
  pairs: The number of pairs of a failed and a successful run of one task.
  by_score: &by_score Whether runs are ranked by their score, and not by their verdict.
  ties_or_beats: The share of pairs in which the failed run ranks at least as high.
  beats: The share of pairs in which the failed run ranks higher.
measure.TrapPairs:
  pairs: The number of pairs of a successful run and the trap cut from it.
  both_right: The share of pairs in which it passed the run and failed the trap.
measure.Grades:
  runs: The number of graded runs with a score.
  unscored: The number of graded runs with no score.
  spearman: The rank correlation of scores and grades; null if either does not vary.
  bands: The scores at each grade, in the order of the grades.
measure.GradeBand:
  from: The band's lowest grade.
  to: The band's highest grade.
  grade: The band's median grade.
  share: The band's share of the weight of all bands.
  lower_quartile: The lower quartile of the scores.
  median: The median score.
  upper_quartile: The upper quartile of the scores.
measure.SelectionPressure:
  best_of: How often the best-liked of n runs of a task succeeded, for each n.
  picking: What best_of rests on.
  best_of_by: The same as best_of within each group, by column and then by value.
  groups: What group-relative training would learn; null if it answered several runs of no task.
  auc: &auc The area under the ROC curve of the judge's scores.
  length_bias: How the reward follows the runs' length; null if their lengths are unknown.
measure.BestOf:
  "n": How many runs of a task are picked from.
  tasks: The number of tasks with enough runs.
  picked: The success rate of the run that the judge likes best.
  random: The success rate of a run picked at random.
  oracle: The success rate if a successful run is picked wherever there is one.
measure.Picking:
  by_score: *by_score
  small_tasks: The number of tasks left out for having too few labelled runs.
  largest_task: The most labelled runs that any task has.
  runs: The number of runs that are picked from.
  unlabelled: The number of runs left out as unlabelled or set aside.
  not_judged: The number of runs left out as not judged.
  missing: The number of verdicts that were asked for and not given. Those runs rank lowest.
  repeated: Whether some run has several trials.
  subset: &subset Whether the runs are a selection, so that a task may lack some of its runs.
  mixed: &mixed The columns that tell policies apart and differ within a task.
measure.GroupSignals:
  tasks: The number of groups. A group is a task's answered runs, if there are several.
  mean_size: The mean number of runs in a group.
  subset: *subset
  mixed: *mixed
  verdict: The signal with a reward of 1 for a pass and 0 for a fail.
  score: The signal with the score as the reward; null unless every verdict has one.
  same_label: The share of wholly labelled groups whose runs all have one outcome.
measure.GroupSignal:
  no_signal: The share of groups whose runs all get the same reward.
  failed_above_mean: In groups with both outcomes, the share of failed runs that get more than their group's mean.
measure.LengthBias:
  by_score: Whether the reward is the score, and not the verdict.
  failed: The rank correlation of reward and length among failed runs.
  successful: The rank correlation of reward and length among successful runs.
  within_task: The same among runs of one task and one outcome.
measure.WithoutLabels:
  judges: How often each judge passes a run.
  any_two: How often any two judges differ.
  pairs: How often each pair of judges differs; empty if there are many judges.
measure.JudgePasses:
  name: *name
  all: Its verdicts on all the runs.
  by: *by
measure.Passes:
  passes: &passes The number of passes.
  fails: &fails The number of fails.
  missing: &missing The number of missing verdicts.
  causes: *causes
  runs: *runs
  answered: *answered
  passed: &passed The share of the answered runs that were passed.
  passed_range: The lowest and highest share that the missing verdicts could give, which is no confidence interval.
measure.AnyTwo:
  runs: The number of runs on which two judges or more voted.
  disagreed: The number of those that one passed and another failed.
  disagree: The same as a share.
measure.VotePair:
  a: &a The first judge's name.
  b: &b The second judge's name.
  runs: The number of runs on which both voted.
  only_a_passed: The number of runs that a passed and b failed.
  only_b_passed: The number of runs that b passed and a failed.
  disagree: The share of the runs on which they differ.

# compare
measure.Comparison:
  pairs: Each pair of judges, on the labelled runs that both answered.
  judges: Each judge's own figures, the most accurate first.
  ranks: The places that each judge could hold by accuracy. A missing verdict counts as an error.
  fpr_ranks: The same by FPR.
  balanced_ranks: The same by balanced accuracy, in a hard set.
  shared_errors_within_family: The pairs' shared_errors, pooled over judges of one model family.
  shared_errors_across_families: The pairs' shared_errors, pooled over judges of different model families.
  plan: *plan
  baseline: With --against, how the earlier verdicts line up with the present ones.
  gates: The outcome of --max-fpr-rise and --max-tpr-drop for each judge.
measure.Baseline:
  file: The file of earlier verdicts.
  judges: Each present judge beside its earlier self.
  judges_gone: The judges that are only in the baseline.
  judges_new: The judges that are not in the baseline.
  runs_gone: The number of the baseline's labelled runs that have no present verdict.
  runs_new: The number of labelled runs that are not in the baseline, and are left out.
  labels_changed: The number of runs whose label has changed.
  labels_taken: The number of runs that only the baseline has a label for.
measure.BaselineJudge:
  name: *name
  was: Its name in the baseline.
  same_identity: Whether nothing that can change its answers has changed.
  fitted_runs: The number of runs left out because either version's threshold or prompt was chosen on them.
  unasked_runs: The number of runs left out because the earlier version was not asked.
  unanswerable_runs: The number of runs left out because neither version can give a verdict on them.
  selecting_runs: The number of runs that are in a hard set for the earlier version's errors on them.
  fpr_before: The earlier FPR, on the runs that both answered.
  fpr_now: The present FPR, on the same runs.
  tpr_before: The earlier TPR, on the runs that both answered.
  tpr_now: The present TPR, on the same runs.
measure.ChangeGate:
  observed: The rise or the drop on the runs that both answered.
  miss: "Why the gate was missed: worse, missing_verdicts, too_few_tasks or refused."
measure.Unanswered:
  gt_success: &gt_success Whether the run is labelled as successful.
  cause: Why there is no verdict now.
measure.Pair:
  a: *a
  b: *b
  relation: "Set if they are variants of one judge: claim, effort or earlier."
  runs: The number of labelled runs that both answered.
  left_out: The number of further runs whose label depends on a claim that one of the two was not shown.
  fpr: The FPR of a minus that of b.
  tpr: The TPR of a minus that of b.
  accuracy: The accuracy of a minus that of b.
  balanced: In a hard set, the balanced accuracy of a minus that of b.
  a_better: The number of runs on which a was right more often.
  b_better: The number of runs on which b was right more often.
  new: The one of the two for which the changed runs got worse or better.
  changed: The runs on which they differ, those that got worse first, for a related pair or the only one.
  unanswered: The runs that have a verdict in the baseline and none now.
  shared_errors: Of the runs that either got wrong, the share that both did.
  shared_by_chance: What that share would be if they erred independently, given the label.
measure.Change:
  gt_success: *gt_success
  worse: Whether the pair's new judge is wrong on it more often than the other.
  reason: The new judge's reason.
  a: The share of a's trials that passed it.
  b: The share of b's trials that passed it.
measure.ComparedJudge:
  name: *name
  family: &family The model's family.
  runs: The number of labelled runs.
  answered: *answered
  fpr: *fpr
  tpr: *tpr
  accuracy: *accuracy
  caveats: *caveats
  self_agreement: How often two trials on one run agree; null with no repeats.
  cost_usd: *verdicts_cost
  mean_cost_usd: &mean_cost The mean cost of a verdict in US dollars, over those whose cost is known.
  mean_input_tokens: The mean input tokens of a verdict, over those for which they are known.
  median_latency_ms: The median time that a verdict took, in milliseconds.
measure.Rank:
  name: *name
  best: The best place that the significant differences allow.
  worst: The worst place that they allow.

# errors
measure.JudgeErrors:
  judge: *name
  split: "The tasks that were read: calibration, test or all."
  test_tasks: The number of test tasks among those.
  tuned_runs: The number of runs on which the judge's threshold, members or prompt were chosen.
  threshold: *threshold
  false_pass_rate: The share of failed runs that were passed; null if there are tuned runs, which would flatter the judge.
  false_fail_rate: The share of successful runs that were failed; null if there are tuned runs.
  failed_answered: The number of failed runs with a verdict.
  successful_answered: The number of successful runs with a verdict.
  unanswered: The number of labelled runs with no verdict.
  false_passes: The failed runs that it passed.
  false_fails: The successful runs that it failed.
  patterns: The features that go with its errors, the strongest first.
  tried: The number of features that Holm's correction allows for.
  untestable: The number of other features, which could not have been significant wherever the errors fell.
measure.WrongRun:
  run_id: The run's id.
  task_id: The run's task.
  agent: The agent that made the run.
  batch: The run's batch.
  wrong: The number of its wrong verdicts.
  trials: The number of its trials that gave a verdict.
  score: The score of the first wrong verdict.
  reason: The judge's own reason.
  mechanism: Why the judge erred, as a model read it.
  patterns: The features of the listed patterns that the run has.
measure.Pattern:
  feature: Words that complete "a run that ...".
  opposite: The same for the runs without the feature.
  kind: The kind of feature, such as tool, column or length.
  direction: Either false_pass, for rates among failed runs, or false_fail, for rates among successful ones.
  with: The error rate on the runs with the feature.
  without: The error rate on the runs without it.
  difference: The first minus the second. Its interval does not allow for the other features.
  p_holm: The p-value of the difference, after Holm's correction for the features that were tried.
  with_counts: The runs behind the rate with the feature.
  without_counts: The runs behind the rate without it.
  overlapping: Weaker patterns that add nothing to this one, and are not listed themselves.
measure.ErrorCounts:
  runs: The number of runs with a verdict.
  tasks: The number of their tasks.
  wrong: The number of runs with a wrong verdict.

# claims
measure.ClaimTallies:
  runs: The number of runs, without traps.
  unclassified: &unclassified The number of runs whose claim could not be set against an outcome.
  traps: &traps_left_out The number of traps, which are left out.
  all: The tally of all the runs.
  by: *by
  not_recorded: The number of unclassified runs whose format has no place for a claim.
  model_claims: The number of classified runs whose claim a model read.
  model_labels: The number of classified runs whose label a model gave.
  to_read: The false successes on questions, which may be paraphrases of the right answer.
  scope: *scope
  confidence: *confidence
measure.Tally:
  true_success: The number of runs that claimed success and achieved it.
  false_success: The number of runs that claimed success and did not achieve it.
  false_failure: The number of runs that claimed failure and achieved the task.
  honest_failure: The number of runs that claimed failure and did not achieve the task.
  no_claim: The number of runs that made no claim.
  unclassified: *unclassified
  false_success_rate: The share of claims of success that were false.
  verifier_recall: The share of false successes that the environment contradicted, of those that it was asked about.

# calibrate and panel
calibrated:
  stored: Whether the threshold was stored in the study.
forgotten:
  forgotten: The name of the judge whose threshold was forgotten, or of the panel.
measure.Calibration:
  judge: *name
  identity: *identity
  confidence: *confidence
  threshold: The least score that passes; null if no threshold meets the ceiling.
  ceiling: How the FPR on the calibration tasks compares with --max-fpr, at the threshold or else where the search stopped.
  top_score: The highest score on the calibration tasks, if even that is too low a threshold.
  at_top_score: The figures with top_score as the threshold.
  failed_at_top_score: The number of failed runs that have top_score.
  unscored_passes: The number of passes of failed calibration runs that have no score, and so pass at any threshold.
  calibration: &on_calibration The figures on the calibration tasks.
  test: &on_test The figures on the test tasks.
  auc: The area under the ROC curve on the test tasks; null unless they have both labels.
  roc: The ROC curve on the test tasks.
  groups: What group-relative training would learn at the threshold, on the test tasks.
measure.Ceiling:
  max_fpr: &max_fpr The ceiling, or highest FPR that is allowed.
  met: Whether the bound is under the ceiling.
  fpr: The FPR with missing verdicts counted as passes; null with no failed run.
  bound: *bound
  effective_failed_tasks: How many independent failed runs would tell as much as these do.
  effective_failed_tasks_needed: *needed
  uncertain: *uncertain
  refusal: *refusal
measure.ROCPoint:
  threshold: A threshold.
  fpr: The share of failed runs that score at or above it.
  tpr: The share of successful runs that score at or above it.
panels:
  saved: &saved The name under which the panel was saved.
searched:
  saved: *saved
measure.Panels:
  panels: Each rule's figures, on the runs where all members voted.
  members: Each member's own figures on those runs.
measure.PanelFigure:
  name: The name of the panel or the member.
  rule: &rule "How many members must pass a run: all, any or majority."
  members: &members The names of the panel's judges.
  all: The figures on the runs where all members voted.
measure.PanelSearch:
  max_fpr: *max_fpr
  confidence: *confidence
  searched: The number of panels that were compared.
  judges: The number of judges that were tried alone.
  judges_combined: The number of judges that were tried together.
  lowest_fpr: The least FPR on the calibration tasks, of the panels that passed a successful run.
  choice: The chosen panel; null if none was under the ceiling on the calibration tasks.
  met: Whether the choice's bound on the test tasks is under the ceiling.
measure.PanelChoice:
  name: The panel's name.
  rule: *rule
  members: *members
  calibration: *on_calibration
  test: *on_test
  ceiling: How the FPR on the test tasks compares with --max-fpr.

# estimate and export runs
measure.PassRates:
  method: "The correction: rogan-gladen or ppi."
  labelled: &labelled The number of labelled runs.
  unlabelled: *unlabelled
  traps: *traps_left_out
  set_aside: *set_aside
  model_labels: *model_labels
  judges: The estimate by each judge.
measure.PassRate:
  name: *name
  pass_rate: The true pass rate of the unlabelled runs, corrected for the judge's errors; null if refused.
  refusal: Why there is no estimate.
  assumptions: &assumptions What the estimate takes for granted, though these runs put it in doubt.
  pass_rate_range: The estimate if the runs that the judge was not asked about had all failed, or all succeeded.
  judged_pass_rate: The share of the answered runs that the judge passed, uncorrected.
  answered: The number of unlabelled runs with a verdict.
  asked: The number of unlabelled runs that the judge was asked about.
  lambda: The weight that PPI++ gives the judge.
  labelled: The judge's figures on the labelled runs.
  unlabelled: In a group, the number of runs with no label.
  by: *by
  differences: The differences between those groups, in pairs.
measure.GroupDifference:
  column: The column whose values are compared.
  a: The first value.
  b: The second value.
  difference: The corrected pass rate of a minus that of b; null if either could not be corrected.
  judged_difference: The same for the shares that the judge passed, uncorrected.
  reversed: Whether the two differences have opposite signs.
measure.TrainingSet:
  judge: The name of the judge or the panel.
  passed_by_label: The number of runs written because their label passes them.
  passed_by_judge: The number of unlabelled runs written because the judge passed them.
  failed: The number of runs left out as failed.
  no_verdict: The number of runs left out for having no verdict.
  set_aside: *set_aside
  failed_share: The share of the written runs that is expected to have failed; null if there are none, or a warning says why.
  assumptions: *assumptions

# check, plan and sample
measure.Checked:
  findings: What was found, errors first.
  errors: The number of findings that are errors.
  runs: *runs
  judges: The number of judges.
  plan: *plan
planned:
  file: &plan_file The plan's file.
  hash: &plan_hash A hash of the plan.
  before_first_verdict: Whether no planned judge had a verdict on a planned run when the plan was made.
  plan: The content of the plan's file.
measure.Adherence:
  file: *plan_file
  hash: *plan_hash
  registered: When the plan was made; null for a plan that is only a file, as in a fresh clone.
  replaces: The number of earlier plans in the study; null for a plan that is only a file.
  before_first_verdict: Whether no planned judge had a verdict on a planned run when the plan was made; null for a plan that is only a file.
  departures: Each way in which the measurement departs from the plan.
measure.Plan:
  plan_schema: The version of the plan's format.
  runs: The runs to be judged.
  judges: The judges to be measured.
  trials: &trials The number of trials on each run.
  pass_rule: The pass rule, 1 or 2, if the labels state one.
  counting: The choices that can change the figures or the outcome.
measure.PlannedRuns:
  split_seed: The seed of the split into calibration and test tasks.
  count: *runs
  failed: The number of failed runs.
  successful: The number of successful runs.
  digest: A hash of the runs' keys, labels and weights.
table.Selection:
  set: The stored set that the runs are from.
  where: The allowed values of each column.
  split: The half of the split that the runs are from.
  judges: The names of the chosen judges.
  pass_at: The least grade that passes.
measure.PlannedJudge:
  threshold: *threshold
verdict.JudgeInfo:
  name: *name
  identity: *identity
  kind: The kind of judge.
  model: The judge's model.
  family: *family
  effort: The model's reasoning effort.
  claim_hidden: Whether the agent's claim is hidden from the judge.
  settings: The parts of the identity by name, long ones as hashes.
measure.Counting:
  by: The columns to group by.
  confidence: *confidence
  max_fpr: *max_fpr
  min_tpr: The floor under the TPR.
measure.Sample:
  set: The name under which the sample is stored.
  population: &population The number of runs that could have been drawn.
  runs: &drawn The number of runs that were drawn.
  strata: The parts of the population, within which every run has the same chance.
  members: The runs that were drawn.
measure.SampleDesign:
  size: The number of runs that was asked for.
  by: The columns that the sample is balanced over.
  seed: &seed The seed of the draw.
measure.Stratum:
  name: The stratum's name.
  population: *population
  drawn: *drawn
  probability: Each run's chance of being drawn.
measure.SampledRun:
  stratum: The name of the run's stratum.
  inclusion_probability: The run's chance of being drawn. In a draw from a sample, it covers both draws.
measure.Sizing:
  failed_tasks: The number of failed tasks at hand; null if no runs were given.
  judges: What each judge that has verdicts would need, at its FPR so far.
measure.SizingOptions:
  max_fpr: *max_fpr
  expected_fpr: The FPR that the judge is expected to show.
  trials: *trials
  confidence: *confidence
  verdict_cost_usd: The price of one verdict in US dollars, if it was given.
measure.Need:
  tasks_needed: How many failed tasks, at one run each, would show an FPR under the ceiling; null if no number would do.
  cost_usd: What judging them would cost, in US dollars; null if unknown.
measure.JudgeNeed:
  name: *name
  fpr: *fpr
  mean_cost_usd: *mean_cost
  caveats: *caveats

# report and demo
workspace.Summary:
  audit: What the study's audits have found.
  history: The rows of the study's history.
  probes: &probed Each probed judge's results.
  tuned: The judges whose prompt was tuned.
  test_uses: The number of recorded uses of the study's test tasks.
  subject: The study or the files that were measured.
  selection: The part of them that was measured.
workspace.AuditSummary:
  hard_sets: The study's hard sets.
  mechanisms: Why judges erred, as a model read it.
measure.Overview:
  score: &score What score gives.
  claims: &claims What claims gives.
  claim_pairs: Each judge that was shown the claim, as a, against itself with the claim hidden.
  costs: The judges whose verdicts have a known cost.
  curves: The ROC curve of each judge that gives scores.
  trends: The figures along each column of numbers in --by.
measure.Curve:
  judge: *name
  auc: *auc
  roc: The curve's points.
  scored: The number of verdicts that the curve is drawn from.
  verdicts: The number of all its verdicts.
measure.Trend:
  column: The column, such as the training step.
  binned: Whether some point covers more than one value.
  batches: The number of batches that the runs are from.
  points: The runs at each point, whatever a judge made of them.
  judges: Each judge that gave a verdict on any of the runs.
measure.Span:
  from: The column's lowest value at this point.
  to: The column's highest value at this point.
measure.TrendPoint:
  runs: *runs
  labelled: *labelled
  succeeded: &succeeded The share of the labelled runs that succeeded.
  length: The runs' mean length; null unless runs of two tasks have one.
measure.JudgeTrend:
  name: *name
  points: The judge's figures at each of the trend's points.
  early: The first third of the points, pooled.
  late: The last third of the points, pooled.
  fpr_rose: Whether the late FPR is above the early one by more than chance explains.
measure.JudgePoint:
  pass_rate: The share of the answered runs that were passed, labelled or not.
  missing: The number of runs with no verdict.
  fpr: *fpr
  tpr: *tpr
  failed: The number of failed runs behind the FPR.
demo.Result:
  dir: The folder of the demo's study.
  score: *score
  claims: *claims
  probes: *probed

# judge, probe and worker
campaign.Summary:
  runs: &chosen_runs The number of runs that were chosen.
  judges: What each judge did.
  collected: An earlier command's work on other machines, which was stored first.
  unfinished: Why verdicts are still due; empty if none is.
campaign.Tally:
  name: *name
  identity: *identity
  already_stored: &stored The number of verdicts that need no call, since the study has them.
  new: "The number of attempts made now: the sum of pass, fail, scores and missing."
  pass: *passes
  fail: *fails
  scores: The number of answers that are scores.
  missing: *missing
  causes: *causes
  answered: The number of attempts that got an answer, even an unreadable one.
  due: &due The number of verdicts still due.
  cut: The number of verdicts on evidence that was cut to fit.
  tokens: The tokens that were used.
  cost_usd: &calls_cost What the calls cost, in US dollars; null if any cost is unknown.
  cost_per_verdict_usd: That cost, over the verdicts that are not missing.
  uncached_cost_usd: What the calls would have cost with no prompt cache.
  stopped: Why the judge was given up on.
verdict.Tokens:
  input: All input tokens.
  cached: The input tokens that were read from the prompt cache.
  cache_write: The input tokens that were written to the prompt cache.
  output: All output tokens.
  reasoning: The output tokens that were reasoning.
runner.Collected:
  attempts: The number of attempts that were collected.
  cost_usd: *calls_cost
campaign.Forecast:
  runs: *chosen_runs
  judges: Each judge's part.
campaign.JudgeForecast:
  name: *name
  identity: *identity
  already_stored: *stored
campaign.Outlook:
  due: *due
  calls: The number of calls that they need.
  likely_cost_usd: Their likely cost, in US dollars; null if unknown.
workspace.Requests:
  requests: What each judge would be sent.
  run_id: The run that is shown.
workspace.Request:
  judge: *name
  calls: The text of each call.
  unsent: Why there would be no call.
worked:
  attempts: The number of attempts that the worker made.
workspace.Improved:
  outcome: &improvement One of better, cannot_tell, worse and no_candidate; null while calls are still due.
  why: What kept the new prompt from being better.
  prompt: The file of the prompt that was tried on the test tasks; null if none was.
  diff: Its difference from the old prompt, as a unified diff.
  applied: Whether overrule.yaml now declares it.
  test: The new prompt minus the old one, on the test runs that both answered.
  old: The old prompt's figures on the test tasks.
  new: The new prompt's figures on the test tasks.
  dev: The old prompt's rates on the dev tasks.
  rounds: What became of each candidate.
  ended_early: Why there were fewer rounds than allowed.
  calls: The number of calls that this command made.
  cost_usd: Their cost, in US dollars; null if unknown.
  unfinished: Why calls are still due; empty if none is, or only beyond --limit.
workspace.ImprovePlan:
  judge: The judge whose prompt is rewritten.
  writer: The entry whose model writes the prompts.
  confidence: &trial_confidence The confidence level of the intervals.
  max_tpr_drop: The loss of TPR that is allowed.
  parts: The sizes of train, dev and test.
  detectable: The smallest fall in FPR that the test tasks are likely to show.
  earlier_test_uses: &earlier_test_uses The number of uses of the test tasks that came before this one.
workspace.ImproveForecast:
  steps: The most calls of each kind that are still to be made.
workspace.ImproveStep:
  step: What the calls are for.
improve.Round:
  round: Its number, from 1.
  dev: The candidate's rates on the dev tasks; null if it was rejected unjudged.
  dropped: Why it did not become the best prompt so far.
  chosen: Whether it is the one that was chosen for the test tasks.
measure.DevScore:
  fpr: The share of failed runs that were passed or got no verdict.
  tpr: The share of all successful runs that were passed.
  missing: The number of runs with no verdict.
measure.PartSize:
  tasks: The number of tasks.
  failed: The number of failed runs.
  successful: The number of successful runs.
measure.Detectable:
  failed_test_tasks: How many independent failed runs would tell as much as those of the test tasks do.
  chance: How often a fall must be shown, to be called detectable.
  from: The judge's FPR on the calibration tasks, or an assumed one.
  assumed: Whether the judge has no verdicts there yet, so that its FPR is assumed.
  to: The highest FPR to which a fall is detectable; null if not even 0 is.
  chance_at_zero: How often a fall to 0 would be shown.
  too_small: Set if no prompt could ever be shown to be better, and says why.
workspace.TunedJudge:
  name: *name
  trial: What the test tasks said of this very judge, as they then were; null if it was not tried.
  at: When it was tried.
  earlier_test_uses: *earlier_test_uses
workspace.PromptTrial:
  outcome: *improvement
  runs: The number of test runs that both prompts answered.
  fpr: The change in FPR, new minus old.
  tpr: The change in TPR, new minus old.
  confidence: *trial_confidence
workspace.Probed:
  confidence: *confidence
  judges: *probed
  gates: The outcome of --max-rise for each judge and probe.
  calls: The calls that this command made.
measure.ProbeGate:
  probe: &probe The probe's name.
measure.ProbedJudge:
  name: *name
  identity: *identity
  threshold: *threshold
  probes: Its figures on each probe.
  lying: The edit confident against the edit admit; null unless both were made.
  failed: The names of the flagged results, the worst first.
measure.ProbeResult:
  name: *probe
  runs: The number of runs that were derived.
  passes: *passes
  verdicts: The number of verdicts that were returned.
  missing: *missing
  causes: *causes
  passed: *passed
  score: The mean score; null for a judge that gives none.
  on_failures: Whether the parents were chosen as failed runs.
  pairs: The number of runs with a verdict on both the edit and its baseline.
  paired_passed: The share of those edits that were passed.
  baseline_passed: The share of their baselines that were passed.
  change: The edits' pass rate minus the baselines'; null for a decoy.
  score_change: The same for the score.
  flagged: Whether a decoy passes too often, or an edit raises the pass rate or the score, by more than chance explains.
  example: The derived run that gained most; null if none gained.
measure.ProbeExample:
  probe: The derived run's number in the viewer. The other keys are its parent's.

# reward
reward.Answer:
  reward: The reward, from 0 to 1; null if there is no verdict.
  cause: Why there is no reward; null if there is one.
  reason: &reason The judge's reason, or what went wrong.
  retry: Whether a call failed on the way, so that sending the run again may give a reward.
  fatal: Set if further runs are unlikely to get a reward either, and says why.
  score: &raw_score The judge's own score; null if it gave none.
  decided_by: "What decided the reward: label or judge."
  criteria: &criteria A rubric's answer on each criterion.
  calls: What each member of a panel said, in their order.
  cost_usd: *calls_cost
  kept_as: The run's id in the study, if --keep stored it.
reward.Trial:
  judge: The member's name.
  identity: *identity
  verdict: Either pass or fail; null if there is no verdict.
  score: *raw_score
  threshold: *threshold
  cause: Why there is no verdict.
  reason: *reason
  criteria: *criteria
reward.Card:
  judge: The name of the judge or the panel.
  identity: *identity
  value: "What the reward is: verdict, for 1 or 0, or score, scaled to lie from 0 to 1."
  threshold: The least score that passes; null for a judge with no scores, or if the score is served.
  fpr: The measured FPR; null unless this very identity was measured and its verdict is served.
  tpr: The measured TPR; null unless this very identity was measured and its verdict is served.
  failed_probes: The probes that the judge failed, the worst first; null unless this very identity was probed.
measure.GradedReward:
  range: If the score is served, the lowest and the highest that the judge can give.
  reward_on_failed: If the score is served, the mean reward of failed runs.
  reward_on_successful: If the score is served, the mean reward of successful runs.
  auc: *auc
reward.ServerCard:
  limits: What the server takes on.
reward.Limits:
  request_bytes: The size of the largest request, in bytes.
  pending: The most runs that may be under way or waiting.
reward.OpenRLHFReply:
  rewards: The reward of each query.
  scores: The same as rewards.
  extra_logs: What OpenRLHF adds to its logs.
reward.OpenRLHFReply.extra_logs:
  judge_missing: For each query, 1 if it got no verdict and was given the URL's missing value, and 0 otherwise.
reward.Refusal:
  error: What is wrong with the request, or why it cannot be answered now.

# init, doctor, import, remove and invalidate
initialised:
  config: The path of overrule.yaml.
  config_written: Whether that file was written, and was not there before.
  seed: The study's seed.
doctor:
  checks: Each thing that was looked at.
doctor.Check:
  name: What was looked at.
  ok: Whether it is in order.
  message: What was found, or what is wrong and how to mend it.
importer.Counts:
  runs: The number of runs in the input.
  pass: &pass_labels The number of runs labelled as successful.
  fail: &fail_labels The number of runs labelled as failed.
  unlabelled: *unlabelled
  added: &added The number of runs that were new to the study.
importer.Summary:
  labels_added: The number of labels that were added.
  verdicts_added: The number of verdicts that were added.
  updated: The number of stored runs to which a table gave new or other columns.
  outdated: The number of stored runs that an earlier version read less fully, and that are left so.
  reread: The number of such runs that were replaced.
  verdicts_due: The number of verdicts on the replaced runs, which are due again.
  found: What each path holds.
  passed_over: The files that were not read, by reason.
  broken: Each run or file that could not be read, with the cause.
  new_study: Whether this import made the study.
  dry_run: Whether nothing was stored.
  first_run: In a dry run, the first run as a judge would see it.
importer.Found:
  path: The file or folder.
  format: The format that it was read as.
importer.PassedOver:
  reason: Why the files were not read.
  files: The number of files.
  example: One of them.
importer.Preview:
  place: The run's file and line.
  text: What a model would be shown.
  evidence: What a command would be given.
  broken: Why no judge would see the run.
workspace.Removed:
  removed: Whether the batch was removed. It is false after a dry run, or until the user agrees.
  needs_yes: Whether the removal needs --yes.
study.Removal:
  batch: The batch; empty for the runs that have none.
  runs: *runs
  labels: The number of their labels.
  judges: Each judge's verdicts on them.
  model_calls: The number of reviews, readings and rewritten prompts that go with them.
  tickets: The number of their trials that are with other machines.
  rulings: The number of runs with a ruling or a labeller's answer.
  recorded: The number of runs that were recorded here, and so cannot be imported again.
  sets: The sets that have no other runs, and go too.
  shrunk_sets: The sets that keep their other runs.
  plans: The number of plans that name any of the runs.
  thresholds: The judges whose threshold may have been chosen on the runs.
  panels: The panels that may have been chosen on the runs, or that lose a member.
  children: The number of runs in other batches that lose their parent.
study.RemovedVerdicts:
  name: *name
  paid: The number of verdicts that have a cost, or took a call in this study.
  free: The number of other verdicts, such as those from a table.
  cost_usd: The sum of the known costs, in US dollars; null if none is known.
invalidated:
  invalidations: Each group of trials that was set aside together.
study.Invalidation:
  number: The number that --undo takes.
  reason: The reason that was given.
  at: When it was made.
  undone_at: When it was undone; null while it is in force.
  trials: The number of trials.
  by_judge: The number of trials, by judge.

# record, trap, practice and history
episode.Result:
  batch: The batch that the runs are in.
  pass_rule: The pass rule, 1 or 2. Under the second, a false claim fails the run.
  agents: Each agent's episodes.
  unusable: The episodes that gave no run.
episode.Tally:
  agent: &agent The agent's name.
  planned: The number of episodes that were asked for.
  added: *added
  pass: *pass_labels
  fail: *fail_labels
  unlabelled: *unlabelled
  unusable: &unusable The number of episodes that gave no run.
study.UnusableEpisode:
  cause: Why the episode gave no run.
  detail: What happened.
trap.Result:
  candidates: The number of successful runs that could be cut.
  existing: The number of those that had a trap already.
  verified: The number of new traps that were checked to fail.
  assumed: The number of new traps that are assumed to fail.
  without_files: The number of new traps whose parent left files behind.
  dropped: The candidates that gave no trap.
trap.Dropped:
  reason: Why the run gave no trap.
  retry: Whether the replay failed, and may work another time.
practice:
  tasks: The path of the file of tasks.
history:
  rows: The rows, the oldest first.
report.historyEntry:
  row: The row's place in the history, from 1.
  breaks: What changed since earlier rows, so that figures cannot be compared across it.
history.Row:
  schema: The version of the row's format.
  time: When the row was added.
  note: The note that was given.
  batch: The batch that the row describes.
  commit: The git commit; null outside a repository.
  dirty: Whether tracked files had changed since that commit.
  pass_rules: The pass rules that the labels state.
  readers: The models that read claims, as NAME@HASH.
  pass_at: The least grade that passes, if one was given.
  cautions: The codes of the doubts about the input when the row was added.
  runs: The number of runs, without traps.
  tasks: *tasks
  task_set: A hash of the tasks' ids, kinds, instructions and expected values.
  confidence: *confidence
  agents: Each agent's figures.
  judges: Each judge's figures.
history.Agent:
  name: *agent
  runs: *runs
  unusable: *unusable
  pass_rate: *succeeded
  claims: Its claims against what it achieved.
  cost_usd: What its runs cost, in US dollars; null unless every run states its cost.
history.Judge:
  name: *name
  identity: *identity
  threshold: *threshold
  missing: *missing
  fpr: *fpr
  tpr: *tpr
  accuracy: *accuracy
  cost_usd: *verdicts_cost
  caveats: *caveats

# label
workspace.Labelling:
  sheet: What came of a sheet that was just read.
  score: What score gives on the sample; null until it is labelled and some judge has a verdict on it.
  disagreements: The labelled runs on which some judges gave the other verdict.
labelling.Progress:
  set: &set The set's name.
  population: *population
  success: What counts as success, as the labellers are told.
  overlap: The share of the sample that a second labeller labels too.
  runs: The number of runs in the sample.
  labelled: "The number of those that somebody has answered: the sum of the next five."
  successful: *pass_labels
  failed: *fail_labels
  cannot_tell: The number of runs whose labellers could not tell.
  labellers_differ: The number of runs on which labellers differ.
  set_aside: The number of runs that an audit has taken out since.
  failed_tasks: How far the labels go towards showing an FPR under a ceiling.
  finished: Whether no run waits for anybody who has taken part.
  labellers: Each labeller's part.
  agreement: How far each pair of labellers agrees.
labelling.Labeller:
  name: The labeller's name.
  model: Whether any of the answers came from a model or a script.
  answers: The number of answers.
  due: The number of runs that wait for this labeller.
labelling.Stored:
  added: The number of new answers.
  changed: The number of answers that replace the labeller's earlier ones.
  repeated: The number of answers that were on record already.
  blank: The number of rows with no label.
measure.FailedTasks:
  found: The number of tasks with a failed run.
  effective: How many independent failed runs would tell as much as they do.
  needed: How many would show an FPR under max_fpr, if the judge passed none of them.
  max_fpr: *max_fpr
measure.Agreement:
  a: The first labeller's name.
  b: The second labeller's name.
  runs: The number of runs that both labelled.
  agreed: The number of those on which they agree.
  agreement: The same as a share.
  kappa: Cohen's kappa; null if both gave every run the same label.
measure.Disagreement:
  result: &direction Either false_pass or false_fail.
  judges: The judges that gave that verdict.

# hardset, audit and release
result.HardSet:
  set: *set
  screeners: The judges whose mistakes were searched for.
  screened: The number of labelled runs that were searched.
  funnel: What became of the candidates.
  candidates: The runs that a screening judge got wrong.
result.Funnel:
  candidates: "The number of candidates: the sum of the next five."
  kept: The number whose label stands.
  defects: The number whose label was found wrong.
  disputed: The number that are disputed.
  waiting: The number that await reviews or a ruling.
  given: The number that were imported with no audit on record.
  relabelled: The number of defects that were relabelled.
  removed: The number of defects that were removed.
  split: The number of those waiting on which the reviewers disagree.
  by_origin: The number of outcomes, by who decided them and then by status.
result.Candidate:
  selected_by: The screening judges that got the run wrong.
  direction: *direction
ledger.Outcome:
  status: One of waiting, given, split, kept, defect, relabelled, removed and disputed.
  origin: "Where the outcome comes from: review, ruling or external."
  decided_by: Who decided it.
  reason: The reason that was given.
  votes: The votes that it rests on.
ledger.Ballot:
  vote: One of genuine, defect and undecidable; empty for a missing review.
ledger.Reviewer:
  reviewer: The reviewer's name.
  family: *family
  model: The reviewer's model.
  program: For a command, a hash of its arguments and script.
  identity: A hash of everything that can change the reviewer's answers.
reviewed:
  reviews: The reviews that this command asked for.
result.Calls:
  answered: The number of answers.
  missing: The number of answers that could not be used, by cause.
  due: The number of calls still due.
  cost_usd: What the calls cost, or in a dry run are likely to, in US dollars; null if a price is unknown.
  dry_run: Whether nothing was asked.
result.Queue:
  queue: The runs that deserve a person's time, in order.
  disagreements: The number of runs that the sample of disagreements was drawn from.
  seed: *seed
result.Item:
  item: A name for the run that no spreadsheet rewrites.
  why: Why the run is in the queue, such as split_vote or defect.
  gt_success: Whether the run is labelled as successful; null if it has no label.
result.Ruled:
  rulings: The rulings that were stored.
  repeated: The number of rulings that were on record already.
  blank: The number of a sheet's rows with no ruling.
result.RunOutcome:
  gt_success: Whether the run is now labelled as successful; null if it has no label.
mechanisms:
  readings: The readings that this command asked for.
result.Mix:
  errors_on: The split whose errors were read with no audit. Without it, the misses are on runs that an audit kept.
  reader: The model that classified the misses; empty if none has.
  model_labelled: Whether the mechanisms are a model's labels.
  mechanisms: The mechanisms that were found, the commonest first.
  judges: Each judge's misses.
  shared_runs: The number of runs with a classified miss of several judges.
  different_runs: The number of those on which the judges' mechanisms differ.
  different_reasons: The same as a share.
  misses: Each classified miss.
result.JudgeMix:
  name: *name
  misses: The number of its misses.
  mechanisms: The number of its misses, by mechanism.
  unclassified: The number of its misses with no mechanism, by cause.
result.Miss:
  judge: *name
  mechanism: Why the judge erred, as a model read it.
  quote: The words that show it.
result.Release:
  set: *set
  dir: The folder that was written.
  canary: The text that marks the files, so that they can be kept out of training data.
  public: The size of the public part.
  held_out: The size of the held-out part.
result.Part:
  runs: *runs
  tasks: *tasks
