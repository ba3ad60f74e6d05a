package load

import (
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/agentdojo"
	"github.com/overrule/overrule/internal/importer/atif"
	"github.com/overrule/overrule/internal/importer/claudecode"
	"github.com/overrule/overrule/internal/importer/codex"
	"github.com/overrule/overrule/internal/importer/dtap"
	"github.com/overrule/overrule/internal/importer/harbor"
	"github.com/overrule/overrule/internal/importer/inspect"
	"github.com/overrule/overrule/internal/importer/itbench"
	"github.com/overrule/overrule/internal/importer/langfuse"
	"github.com/overrule/overrule/internal/importer/native"
	"github.com/overrule/overrule/internal/importer/openhands"
	"github.com/overrule/overrule/internal/importer/osworld"
	"github.com/overrule/overrule/internal/importer/otel"
	"github.com/overrule/overrule/internal/importer/sharegpt"
	"github.com/overrule/overrule/internal/importer/swebench"
	"github.com/overrule/overrule/internal/importer/tau"
	"github.com/overrule/overrule/internal/importer/tau2"
	"github.com/overrule/overrule/internal/importer/tbench"
	"github.com/overrule/overrule/internal/importer/trl"
	"github.com/overrule/overrule/internal/importer/verifiers"
	"github.com/overrule/overrule/internal/importer/verl"
)

// formats are tried in this order: layouts of folders before the files that may
// lie in them, and the loosest shapes last.
var formats = []importer.Format{
	tbench.Format,
	harbor.Format,
	osworld.Format,
	swebench.Format,
	itbench.Format,
	dtap.Format,
	native.Mapped,
	native.Format,
	tau2.Format,
	tau.Format,
	inspect.Format,
	atif.Format,
	codex.Format,
	claudecode.Format,
	openhands.Format,
	langfuse.Format,
	otel.Format,
	agentdojo.Format,
	trl.Format,
	verifiers.Format,
	verl.Format,
	sharegpt.Format,
	native.Chat,
}

// tableFormat is the value of --from for a table of verdicts or labels.
const tableFormat = "table"

// Formats lists the values of --from.
func Formats() []string {
	var names []string
	for _, format := range formats {
		names = append(names, format.Name)
	}
	return append(names, tableFormat)
}
