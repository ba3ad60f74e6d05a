package tabular

import (
	"strings"
)

// EscapeFormula keeps a spreadsheet from running a cell, by an apostrophe that
// the reader takes off again.
func EscapeFormula(cell string) string {
	if isFormula(cell) {
		return "'" + cell
	}
	return cell
}

func unescapeFormula(cell string) string {
	if strings.HasPrefix(cell, "'") && isFormula(cell) {
		return cell[1:]
	}
	return cell
}

func isFormula(cell string) bool {
	start := strings.TrimLeft(cell, "' \t\r\n")
	return start != "" && strings.ContainsRune("=+-@", rune(start[0]))
}
