// Package improve rewrites a judge's prompt from its errors, and tries the result on tasks that
// played no part in that.
//
//  1. [measure.SplitForTuning] divides the labelled runs by task into train, dev and test.
//  2. In each round of a [Search], a [Writer] reads the best prompt so far and a batch of train
//     runs (batch.go, request.go), and answers with a candidate.
//  3. A [Screen] rejects a candidate that quotes or names a run.
//  4. The candidate is judged on dev, and becomes the best prompt if it wins there.
//  5. The best prompt is judged on test, and [measure.TryPrompt] says whether it is better.
//
// A search keeps no state of its own. Each step follows from stored answers, so running it again
// repeats the same steps for free, up to the first call that was never made.
//
// The writer sees labels, which is why it is here and not in package judge. Of the dev tasks it
// learns only which prompt it is asked to start from, and of the test tasks nothing.
package improve
