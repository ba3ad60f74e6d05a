package cli

import (
	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/show/document"
)

func init() { register(stageShow, (*app).exportCommand) }

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export runs|verdicts",
		Short:   "Write the study's runs or verdicts to a file, for other tools or another study",
		Example: "  overrule export verdicts | overrule score -",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return bad.Errorf(`say what to export: "export runs" or "export verdicts"`)
		},
	}
	cmd.AddCommand(a.exportRunsCommand(), a.exportVerdictsCommand())
	return cmd
}

// sayExported is show for an export. All goes to standard error, since the data may be on
// standard output. The answer may be empty.
func (a *app) sayExported(answer string, doc *document.Document) {
	if a.events || a.chosenFormat() != document.Text {
		a.warn(doc.Warnings)
		return
	}
	if answer != "" {
		a.Notef("%s", answer)
	}
	shown := doc
	if !a.details {
		shown = doc.Brief()
	}
	a.warn(shown.Warnings)
	for _, line := range a.closingLines(doc, shown) {
		a.Notef("%s", line)
	}
}
