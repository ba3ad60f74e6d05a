package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/importer/load"
	"github.com/overrule/overrule/internal/show/report"
)

func init() { register(stageCollect, (*app).importCommand) }

func (a *app) importCommand() *cobra.Command {
	var request load.Request
	var columns columnFlags
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Bring runs, labels or verdicts into the study",
		Long: `Works out what each file or folder holds, wherever in the tree the runs lie, and
stores it. - is standard input. Importing twice adds nothing. A bad file changes
nothing; in a folder, a broken run is named and the others load.`,
		Example: `  overrule import jobs/tonight --batch tonight
  overrule import logs --scorer match --pass-at 0.5
  overrule import labels.csv --col run=case --col truth=gold`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if request.Tables, err = a.readOptions(&columns); err != nil {
				return err
			}
			s, err := a.openStudy()
			if err != nil {
				return err
			}
			request.Paths, request.Aliases = slices.Clone(paths), map[string]string{}
			defer removeSpools(request.Aliases)
			if err := a.spoolStreams(&request); err != nil {
				return err
			}
			// An import keeps little and allocates much. These bytes, which are never touched,
			// make the collector run less often, and unlike GOGC they do not multiply a large run's memory.
			defer runtime.KeepAlive(make([]byte, 48<<20))
			summary, err := load.Import(cmd.Context(), s, request)
			if err != nil {
				return err
			}
			a.sayBroken(summary.Broken)
			if err := a.show(report.Imported(summary)); err != nil || len(summary.Broken) == 0 {
				return err
			}
			return fmt.Errorf("%d could not be read, and the rest is stored", len(summary.Broken))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.From, "from", "", "read only this `FORMAT`: "+strings.Join(load.Formats(), ", "))
	flags.StringVar(&request.Batch, "batch", "", "keep these runs apart from others with the same ids, under this `NAME`")
	flags.Float64Var(&request.PassAt, "pass-at", 1, "a benchmark's reward passes at or above this")
	flags.StringVar(&request.Scorer, "scorer", "", "take labels from the scorer or reward `NAME` (default: the first)")
	flags.StringVar(&request.Files, "files", "", "attach the files that match `PATTERN` from each run's folder; it may hold {run_id}, {task}, {task_id} and {agent}")
	flags.BoolVar(&request.ShowBrief, "show-brief", false, "add the simulated user's private brief to the instruction (tau2, tau)")
	columns.addColumnFlags(cmd)
	return cmd
}

func (a *app) sayBroken(broken []string) {
	const most = 20
	for _, cause := range broken[:min(len(broken), most)] {
		a.sayf("broken: %s", cause)
	}
	if len(broken) > most {
		a.sayf("broken: %d more, which --format json lists", len(broken)-most)
	}
}

// spoolStreams copies standard input and pipes to files, since a file is looked at before it is read.
func (a *app) spoolStreams(request *load.Request) error {
	for i, path := range request.Paths {
		stream, alias := a.In, "standard input"
		if path != "-" {
			if info, err := os.Stat(path); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
				continue
			}
			pipe, err := os.Open(path)
			if err != nil {
				return bad.At(path, 0, "%w", errors.Unwrap(err))
			}
			defer pipe.Close()
			stream, alias = pipe, path
		}
		dir, err := os.MkdirTemp("", "overrule-import-")
		if err != nil {
			return err
		}
		request.Paths[i] = filepath.Join(dir, "stream")
		request.Aliases[request.Paths[i]] = alias
		file, err := os.Create(request.Paths[i])
		if err != nil {
			return err
		}
		_, err = io.Copy(file, stream)
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func removeSpools(aliases map[string]string) {
	for path := range aliases {
		_ = os.RemoveAll(filepath.Dir(path)) // it lies in the system's temporary folder
	}
}
