package judge

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
)

// Redeclared describes the judge anew, from spec and from its files as they are now.
func (j *Judge) Redeclared(ctx context.Context, spec config.JudgeSpec) (*Judge, error) {
	return New(ctx, j.Name, spec, j.env)
}

// Differences lists by name the settings in which two judges differ.
func Differences(a, b verdict.JudgeInfo) string {
	names := slices.Concat(slices.Collect(maps.Keys(a.Settings)), slices.Collect(maps.Keys(b.Settings)))
	names = slices.DeleteFunc(names, func(name string) bool { return a.Settings[name] == b.Settings[name] })
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
