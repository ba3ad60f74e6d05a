package tabular

// The columns in which an export gives what a judge said. They are no roles, since users'
// tables have columns of these names that describe the run.
const (
	ReasonColumn = "reason"
	ReplyColumn  = "reply"
)

// IsReplyColumn reports whether a column has one of those names, in any spelling.
func IsReplyColumn(name string) bool {
	key := normalise(name)
	return key == ReasonColumn || key == ReplyColumn
}

// bindReasons finds the judges' reasons in a long table. An export has a column of identities,
// and there a reason with no reply beside it is the run's own column.
func (d *binder) bindReasons() {
	if !d.Reasons && !d.KeepAll || d.role[Judge] == nil || d.Columns.isMapped(ReasonColumn) {
		return
	}
	reason, isExport := d.findKey(ReasonColumn), d.role[Identity] != nil
	d.exportsReplies = isExport && reason != nil && d.findKey(ReplyColumn) != nil
	if d.Reasons && (d.exportsReplies || !isExport) {
		d.reason = reason
	}
}
