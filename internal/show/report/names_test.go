package report

import (
	"strings"
	"testing"
)

func TestLongNamesStayDistinct(t *testing.T) {
	start, end := strings.Repeat("é", 25), strings.Repeat("z", 25)
	first, second := start+"1"+end, start+"2"+end
	var terminal terminalNames
	terminal.add(first)
	terminal.add(second)
	page := PageNames{first: 1, second: 2, "lax": 3}
	for _, c := range [][2]string{
		{terminal.short(second), "[2] éééééééééééééééééééé…"},
		{terminal.short("lax"), "lax"},
		{page.Short(second), "[2] éééééééééééé…zzzzzzzzzzzz"},
		{page.Full(first), "[1] " + first},
		{page.Short("lax"), "lax"},
	} {
		if c[0] != c[1] {
			t.Errorf("%s, want %s", c[0], c[1])
		}
	}
}
