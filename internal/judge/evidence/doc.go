// Package evidence is the one place where a run becomes what a judge may see.
// It is given only a run's content, so no id, source or label can pass through.
//
// [Build] works in five steps:
//
//  1. It copies the instruction, the steps and the final message as valid UTF-8, and
//     lists the run's files without those of version control (files.go).
//  2. If the claim is hidden, it drops the final message and the done call, and
//     removes their words wherever else they appear (claim.go), also when a log has
//     quoted or escaped them (spellings.go).
//  3. It cuts texts, steps and screenshots to the [Budget], from the middle, and
//     records how much in [Cut] (cut.go).
//  4. It loads the screenshots, and scales down those that a provider would refuse
//     (screenshot.go).
//  5. It hashes the result, and derives from the hash a short code that occurs
//     nowhere in the run. The tags that fence the run's text off from the prompt
//     carry that code, so the run cannot imitate them.
//
// The [Evidence] is then shown in one of three forms:
//
//   - [Evidence.Page] places fenced sections and images in a prompt, for a model (render.go).
//   - [Evidence.JSON] is one JSON object, for a command or an endpoint (json.go).
//   - [Evidence.Layout] is a folder of files, for an agent (files.go).
//
// Any change to what is shown must raise [Version].
package evidence
